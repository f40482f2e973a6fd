import { Budget, planBudget } from './budget';
import { HookSteps, topUpSleep } from './container-hooks';
import { Intent, Step, Warn } from './intent';
import { Layout } from './layout';
import { Mode } from './mode';
import { sleepSeconds, sum } from './sleeps';
import { InputError } from '../kubernetes/input-error';
import { Container } from '../kubernetes/pod-types';
import { Workload } from '../kubernetes/workload';
import { ProxyState, SidecarProxy } from '../mesh/adapter';

export const DEFAULT_DELAYS: Record<string, number> = { Deployment: 5, StatefulSet: 5 };

/** cdk8s-plus and most charts write Kubernetes' default out, so it says nothing of what the user wants. */
export const KUBERNETES_GRACE_PERIOD = 30;

/** How far past the preStop sleeps a drain goes where it must be short. */
const SHORT_DRAIN = 5;

export interface ShutdownInput {
  readonly workload: Workload;
  readonly intent: Intent;
  readonly layout: Layout;
  readonly mode: Mode;
  readonly proxy?: SidecarProxy;
  readonly proxyState: ProxyState;
  readonly preStopOf: (container: Container) => HookSteps;
}

export interface Shutdown {
  readonly budget: Budget;
  /** How long the proxy keeps serving after deletion, where that is set. */
  readonly drain?: number;
  /** Whether the drain is ours to write, rather than already on the pod. */
  readonly writeDrain: boolean;
  /** The preStop steps by container name. */
  readonly preStop: Map<string, Step[]>;
}

export function planShutdown(input: ShutdownInput, warn: Warn): Shutdown {
  const { workload, intent, layout, mode, proxy, proxyState } = input;
  const apps = layout.apps.map((container) => measure(container.name, input.preStopOf(container)));
  const sidecars = layout.sidecars.map(({ container, traits }) => ({ ...traits, ...measure(traits.name, input.preStopOf(container)) }));

  const userDrain = agree('proxy.drainDuration', intent.proxy.drainDuration, 'the drain in the pod\'s annotations', proxyState.drainSeconds);
  const podGrace = workload.pod.spec.terminationGracePeriodSeconds;
  const countsConnections = intent.proxy.exitOnZeroConnections ?? proxyState.exitOnZeroConnections;
  const legacyProxy = proxy !== undefined && !mode.proxyNative;
  const defaultDelay = intent.role?.defaultPreStopDelay ?? DEFAULT_DELAYS[workload.kind] ?? 0;

  const longestAddedSleep = Math.max(...apps.map(({ addedSleep }) => addedSleep));
  const budget = planBudget({
    gracePeriod: agree('terminationGracePeriod', intent.terminationGracePeriod,
      'the pod\'s terminationGracePeriodSeconds', podGrace === KUBERNETES_GRACE_PERIOD ? undefined : podGrace),
    preStopDelay: intent.preStopDelay,
    shutdownTimeout: intent.shutdownTimeout,
    drain: userDrain,
    defaultDelay: apps.some(({ slept }) => slept === 0) ? defaultDelay : 0,
    existingDelay: Math.max(...apps.map(({ slept }) => slept)),
    addedSleep: longestAddedSleep,
    sidecarSleep: Math.max(0, ...sidecars.map(({ slept, addedSleep }) => slept + addedSleep)),
    sidecarTimeouts: [
      ...sidecars.map(({ shutdownTimeout, addedSleep }) => addedSleep > 0 ? Math.max(shutdownTimeout ?? 0, addedSleep + 1) : shutdownTimeout),
      ...proxy ? [undefined] : [],
    ],
    drainCovers: !legacyProxy ? 'nothing' : countsConnections ? 'delay' : 'shutdown',
  });

  const preStop = new Map<string, Step[]>();
  for (const { name, existing, added, slept } of apps) {
    if (slept > (intent.preStopDelay ?? Infinity)) {
      warn(`The preStop hook of container "${name}" already sleeps ${slept} s, so that is its delay rather than the preStopDelay of ${intent.preStopDelay} s.`);
    }
    const delay = intent.preStopDelay ?? (slept || budget.addedDelay);
    const stopCommand = intent.role?.stopCommands?.[name];
    const stop = (wait: number): Step[] => stopCommand ? [{ kind: 'exec', command: stopCommand({ delay: wait, shutdown: budget.shutdown }) }] : [];
    const stopsAlone = stopCommand && existing.length + added.length === 0;
    preStop.set(name, stopsAlone ? stop(delay) : [...topUpSleep(existing, slept, delay), ...added, ...stop(0)]);
  }

  // Legacy containers all get their signal as soon as their own hook ends, so each sidecar sleeps until its turn.
  const turnOf = (index: number): number => budget.delay + budget.shutdown + sum(budget.sidecars.slice(index + 1, sidecars.length));
  sidecars.forEach(({ name, existing, added, slept }, index) => {
    preStop.set(name, [...mode.native ? existing : topUpSleep(existing, slept, turnOf(index)), ...added]);
  });

  let drain = userDrain;
  if (legacyProxy && proxy.settings.includes('drainDuration')) {
    const delaysCompletion = workload.isJob && proxy.quitWaitsOutDrain && intent.shutdownTimeout === undefined;
    drain ??= countsConnections || delaysCompletion ? Math.min(budget.delay + longestAddedSleep + SHORT_DRAIN, turnOf(-1)) : turnOf(-1);
  }
  if (mode.proxyNative && proxy?.nativeIgnoresDrain && (intent.proxy.drainDuration !== undefined || intent.proxy.exitOnZeroConnections)) {
    warn('The proxy is a native sidecar, which outlasts the app anyway and ignores proxy.drainDuration and proxy.exitOnZeroConnections.');
  }
  return { budget, drain, writeDrain: drain !== undefined && proxyState.drainSeconds === undefined, preStop };
}

function measure(name: string, { existing, added }: HookSteps): HookSteps & { name: string; slept: number; addedSleep: number } {
  return { name, existing, added, slept: sleepSeconds(existing), addedSleep: sleepSeconds(added) };
}

function agree(option: string, asked: number | undefined, field: string, found: number | undefined): number | undefined {
  if (asked !== undefined && found !== undefined && asked !== found) {
    throw new InputError(
      `${option} is ${asked} s, but ${field} is ${found} s.`,
      'Remove the option, or change the pod\'s value at its source: the chart\'s values, or a JsonPatch on the object.',
    );
  }
  return asked ?? found;
}
