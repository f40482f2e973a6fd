import { Duration } from 'cdk8s';
import { Container, ContainerProps, Deployment, DeploymentProps, DeploymentStrategy, PercentOrAbsolute, Probe, Protocol } from 'cdk8s-plus-27';
import { Construct } from 'constructs';
import { PodLifecycleOptions } from '../lifecycle/options';
import { PodLifecycle } from '../lifecycle/pod-lifecycle';

/** Properties for `MeshAwareDeployment`. */
export interface MeshAwareDeploymentProps extends DeploymentProps, PodLifecycleOptions {}

/**
 * A Deployment whose rollouts drop no requests.
 *
 * By default a new pod is Ready before an old one goes, the old one keeps serving until its endpoints are gone,
 * and its mesh proxy and sidecars outlast it. The app itself must finish its open requests on SIGTERM.
 */
export class MeshAwareDeployment extends Deployment {
  /** Adds sidecars and hooks, and explains the result. */
  public readonly lifecycle: PodLifecycle;

  constructor(scope: Construct, id: string, props: MeshAwareDeploymentProps = {}) {
    super(scope, id, { ...props, strategy: props.strategy ?? surgeOnly() });
    this.lifecycle = PodLifecycle._forConstruct(this, this.apiObject, props, () => ({ inMesh: true }));
  }

  /** Adds a container. With a TCP port but no readiness or startup probe, it is Ready once that port is open. */
  public addContainer(cont: ContainerProps): Container {
    const port = cont.portNumber ?? cont.ports?.find(({ protocol = Protocol.TCP }) => protocol === Protocol.TCP)?.number;
    if (port === undefined || cont.readiness || cont.startup) return super.addContainer(cont);
    return super.addContainer({ ...cont, readiness: Probe.fromTcpSocket({ port, periodSeconds: Duration.seconds(2) }) });
  }
}

/** A rollout that never has fewer Ready pods than it started with. */
export function surgeOnly(): DeploymentStrategy {
  return DeploymentStrategy.rollingUpdate({ maxSurge: PercentOrAbsolute.percent(25), maxUnavailable: PercentOrAbsolute.absolute(0) });
}
