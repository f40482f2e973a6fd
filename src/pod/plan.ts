import { planBackoff } from './backoff';
import { checkHookTargets, collectSteps, HookSteps } from './container-hooks';
import { Intent, Target, Warn } from './intent';
import { JobPlan, planJob } from './job';
import { checkInitContainersInLegacyMode, Layout, layOut } from './layout';
import { decideMembership, Membership } from './membership';
import { chooseMode, Mode } from './mode';
import { recoverIntent } from './recover';
import { planShutdown, Shutdown } from './shutdown';
import { DEFAULT_STARTUP_TIMEOUT, planStart, Start } from './start';
import { isNativeSidecar } from '../kubernetes/containers';
import { isWithin } from '../kubernetes/features';
import { InputError, quoted } from '../kubernetes/input-error';
import { Container, EnvVar, HookPhase } from '../kubernetes/pod-types';
import { Workload } from '../kubernetes/workload';
import { SidecarProxy } from '../mesh/adapter';

/** Every decision about one pod. `renderPod` turns it into the pod template, and `explain()` into words. */
export interface Plan {
  readonly target: Target;
  /** Its pod is the user's own, without the scaffolding of any earlier run. */
  readonly workload: Workload;
  readonly intent: Intent;
  readonly membership: Membership;
  /** The mesh's proxy, if this pod gets one. */
  readonly proxy?: SidecarProxy;
  readonly mode: Mode;
  readonly layout: Layout;
  readonly start: Start;
  readonly job?: JobPlan;
  readonly shutdown: Shutdown;
  /** Variables to add, by container name. */
  readonly env: Map<string, EnvVar[]>;
  readonly warnings: string[];
  /** Warnings that would be the same for any pod on this target. */
  readonly targetWarnings: string[];
}

export function planPod(workload: Workload, stated: Intent, target: Target): Plan {
  const { metadata, spec } = workload.pod;
  const warnings: string[] = [];
  const warn: Warn = (message) => warnings.push(message);
  const targetWarnings = unsupportedPairing(target);
  checkRestartPolicy(workload);

  const intent = recoverIntent(workload.pod, stated);
  const startupTimeout = intent.startupTimeout ?? DEFAULT_STARTUP_TIMEOUT;
  const membership = decideMembership(workload, intent, target, warn);
  const proxy = membership.inMesh ? target.mesh.proxy : undefined;
  const proxyState = proxy?.read(metadata) ?? {};
  const mode = chooseMode(target, proxy, proxyState.native, (message) => targetWarnings.push(message));
  const legacyProxy = mode.proxyNative ? undefined : proxy;

  const layout = layOut(spec, intent.sidecars, target.mesh.proxy?.containerName);
  const sidecars = layout.sidecars.map(({ container }) => container);
  checkSidecarsCanStart(intent, sidecars);
  checkHookTargets(intent.hooks, layout.apps.concat(sidecars));
  if (!mode.native) checkInitContainersInLegacyMode(layout, spec.initContainers?.filter(isNativeSidecar) ?? [], warn);
  warnOfLimits(workload, layout, legacyProxy, warn);

  const stepsOf = (container: Container, phase: HookPhase): HookSteps => collectSteps(container, phase, intent.hooks, startupTimeout, warn);
  const start = planStart({ workload, intent, layout, mode, legacyProxy, startupTimeout, postStartOf: (container) => stepsOf(container, 'postStart') }, warn);
  const shutdown = planShutdown({ workload, intent, layout, mode, proxy, proxyState, preStopOf: (container) => stepsOf(container, 'preStop') }, warn);
  const job = !workload.isJob ? undefined : planJob({
    layout,
    startupTimeout,
    restartPolicy: spec.restartPolicy ?? 'Never',
    proxy: legacyProxy,
    sidecars: mode.native ? [] : layout.sidecars.map((sidecar, index) =>
      ({ ...sidecar, seconds: Math.max(1, shutdown.budget.sidecars[index]), gated: start.gated.has(sidecar.traits.name) })),
    waitForApiServer: start.apiWait === 'app wrapper',
  }, warn);

  const env = planBackoff(intent, layout.apps, sidecars);
  return { target, workload, intent, membership, proxy, mode, layout, start, job, shutdown, env, warnings, targetWarnings };
}

function unsupportedPairing({ version, mesh: { name, supportedKubernetes: range } }: Target): string[] {
  if (!range || isWithin(version, range)) return [];
  const supported = range[1] === Infinity ? `1.${range[0]} and newer` : `1.${range[0]} to 1.${range[1]}`;
  return [`${name} supports Kubernetes ${supported}, and the target is ${version.name}. Check that both versions are the cluster's.`];
}

function checkRestartPolicy({ kind, isJob, pod: { spec: { restartPolicy } } }: Workload): void {
  if (isJob && restartPolicy !== 'Never' && restartPolicy !== 'OnFailure') {
    throw new InputError(
      `The restartPolicy of this ${kind} is ${restartPolicy ?? 'unset, which means Always'}, and the API server rejects that.`,
      'Set it to Never or OnFailure.',
    );
  }
}

function checkSidecarsCanStart({ role }: Intent, sidecars: Container[]): void {
  const stuck = sidecars.find(({ name }) => role?.neverSidecars?.includes(name));
  if (stuck) {
    throw new InputError(`Container "${stuck.name}" waits for the app, so as a sidecar ahead of it the pod would never start.`, 'Remove it from sidecars.');
  }
}

function warnOfLimits(workload: Workload, { plainInits, injected }: Layout, legacyProxy: SidecarProxy | undefined, warn: Warn): void {
  if (legacyProxy && plainInits.length > 0) {
    warn(`The mesh proxy is a legacy sidecar, so init container ${quoted(plainInits.map(({ name }) => name))} runs before it: outside the mesh, ` +
      `or with no network at all under the mesh's CNI plugin. If it needs the network, use native sidecars, move its work into the app, or ${legacyProxy.howInitContainersConnect}.`);
  }
  if (!workload.isJob && injected.length > 0) {
    warn(`Sidecar.injected() only ends Jobs, so ${quoted(injected.map(({ name }) => name))} has no effect on a ${workload.kind}.`);
  }
}
