import { InjectedProxy, isInjected, readProxy } from './injected-proxy';
import { Surroundings } from './surroundings';
import { allContainers, isNativeSidecar } from '../kubernetes/containers';
import { Container, Handler, HOOK_PHASES, HookPhase, Json } from '../kubernetes/pod-types';
import { readWorkload, Workload } from '../kubernetes/workload';
import { isHelper } from '../pod/helpers';
import { stepsOf } from '../pod/hooks';
import { SidecarTraits, Target } from '../pod/intent';
import { recordedSidecars } from '../pod/record';
import { KUBERNETES_GRACE_PERIOD } from '../pod/shutdown';
import { sleepSeconds } from '../pod/sleeps';

/** One workload, as the rules see it. */
export interface Subject extends Workload {
  /** The whole workload, as it was given. */
  readonly object: Json;
  readonly target: Target;
  readonly surroundings: Surroundings;
  /** The containers that are not sidecars, the proxy or the library's own. */
  readonly apps: Container[];
  /** The sidecars that the library recorded on the pod. */
  readonly sidecars: SidecarTraits[];
  readonly gracePeriod: number;
  readonly injected: boolean;
  /** Undefined for a pod that gets no proxy, or whose settings for it cannot be read. */
  readonly proxy?: InjectedProxy;
  /** The same, if it is an ordinary container beside an app. A mesh's own gateway has no app. */
  readonly legacyProxy?: InjectedProxy;
}

/** Throws an `InputError` for a malformed workload. */
export function readSubject(object: Json, target: Target, surroundings: Surroundings, injectedByDefault: boolean): Subject {
  const workload = readWorkload(object);
  const { metadata, spec } = workload.pod;
  const sidecars = recordedSidecars(metadata);
  const notApps = [target.mesh.proxy?.containerName, ...sidecars.map(({ name }) => name)];
  const apps = spec.containers.filter((container) => !notApps.includes(container.name) && !isHelper(container));
  const namespace = surroundings.namespace(workload.namespace);
  const injected = isInjected(workload, target, namespace, injectedByDefault);
  const proxy = injected ? readProxy(workload, target, namespace) : undefined;
  const legacyProxy = proxy && !proxy.native && apps.length > 0 ? proxy : undefined;
  const gracePeriod = spec.terminationGracePeriodSeconds ?? KUBERNETES_GRACE_PERIOD;
  return { ...workload, object, target, surroundings, apps, sidecars, gracePeriod, injected, proxy, legacyProxy };
}

export function hooksOf({ pod }: Subject): { container: Container; phase: HookPhase; handler: Handler }[] {
  return allContainers(pod.spec).flatMap((container) => HOOK_PHASES.flatMap((phase) => {
    const handler = container.lifecycle?.[phase];
    return handler ? [{ container, phase, handler }] : [];
  }));
}

export function nativeSidecarsOf({ pod }: Subject): Container[] {
  return pod.spec.initContainers?.filter(isNativeSidecar) ?? [];
}

/** How long the container's preStop hook is certain to sleep. */
export function preStopSleep(container: Container): number {
  return sleepSeconds(stepsOf(container.lifecycle?.preStop));
}

/** Where a Job's or CronJob's `JobSpec` is. */
export function jobSpecPath({ kind }: Subject): string[] | undefined {
  return kind === 'Job' ? ['spec'] : kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec'] : undefined;
}
