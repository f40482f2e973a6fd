import { Duration } from 'cdk8s';
import { ClientBackoff } from './client-backoff';
import { ClusterTarget } from './cluster-target';
import { ProxyOptions } from './proxy-options';
import { Sidecar } from './sidecar';

/** How a workload's pods start and stop. All durations are whole seconds. */
export interface PodLifecycleOptions {
  /**
   * The cluster that this workload is for.
   *
   * @default - the target attached to the nearest scope
   */
  readonly target?: ClusterTarget;

  /**
   * Whether the pods are in the target's mesh.
   *
   * @default - what the pod's own labels and annotations say; otherwise true, except for agents
   */
  readonly inMesh?: boolean;

  /**
   * Settings for the mesh proxy.
   *
   * @default - none
   */
  readonly proxy?: ProxyOptions;

  /**
   * Sidecars, in the order in which they start.
   *
   * @default - none
   */
  readonly sidecars?: Sidecar[];

  /**
   * The limit on the library's own waits and derived probes. The mesh's hold has a limit of its own.
   *
   * @default Duration.seconds(120)
   */
  readonly startupTimeout?: Duration;

  /**
   * Whether to hold the app until the API server answers.
   *
   * @default - false, except for ingress controllers
   */
  readonly waitForApiServer?: boolean;

  /**
   * How long the app keeps serving once its pod is deleted, while endpoints and load balancers let go of it.
   *
   * A sleep that a container's preStop hook already has counts towards it.
   *
   * @default - 5 s for Deployments and StatefulSets, 15 s for ingress controllers, otherwise 0
   */
  readonly preStopDelay?: Duration;

  /**
   * The app's own time to stop, its preStop hooks included.
   *
   * @default - 30 s, or what the grace period leaves if one is set
   */
  readonly shutdownTimeout?: Duration;
}

/** Picks workloads. One must match every field that is given. */
export interface WorkloadSelector {
  /**
   * The workload's kind, as in `Deployment`.
   *
   * @default - any kind
   */
  readonly kind?: string;

  /**
   * The workload's whole name.
   *
   * @default - any name
   */
  readonly name?: string;

  /**
   * Labels of the workload itself, as for `kubectl get -l`.
   *
   * @default - any labels
   */
  readonly labels?: Record<string, string>;
}

/** Options for `PodLifecycle.apply()`. */
export interface PodLifecycleApplyOptions extends PodLifecycleOptions {
  /**
   * The workloads to change.
   *
   * @default - all in the scope
   */
  readonly selector?: WorkloadSelector;

  /**
   * client-go's backoff, for every app container.
   *
   * @default - left as it is
   */
  readonly backoff?: ClientBackoff;

  /**
   * The pods' grace period. Default delays shrink to fit it.
   *
   * @default - the pod's own unless that is 30 s, which cannot be told from unset; otherwise the sum of the shutdown budget
   */
  readonly terminationGracePeriod?: Duration;
}
