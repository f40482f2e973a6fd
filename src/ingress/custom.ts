import { ContainerProps, ServicePort } from 'cdk8s-plus-27';
import { envValues, podIdentity } from './containers';
import { ControllerDefinition } from './definition';
import { ControllerRule } from './rule';
import { checkPort, InputError } from '../kubernetes/input-error';

/** Options for `IngressController.custom()`. */
export interface CustomControllerOptions {
  /** The `spec.controller` of the IngressClass, as in `example.com/ingress-controller`. */
  readonly controllerName: string;

  /**
   * The pod's containers. One must have a readiness probe, which should fail until the routes are loaded.
   *
   * Each gets the variables `POD_NAME`, `POD_NAMESPACE`, `INGRESS_CLASS`, `PUBLISH_SERVICE` (`namespace/name`) and
   * `WATCHED_NAMESPACES` (a comma-separated list, empty for all), for arguments such as `--class=$(INGRESS_CLASS)`.
   */
  readonly containers: ContainerProps[];

  /** The ports of the public Service. Each needs a name if there are several. */
  readonly ports: ServicePort[];

  /**
   * What the controller may do through the API server.
   *
   * @default - nothing
   */
  readonly rules?: ControllerRule[];

  /**
   * The container port that serves `/metrics`.
   *
   * @default - none, so the `metrics` prop is an error
   */
  readonly metricsPort?: number;

  /**
   * What `routeThroughMesh()` puts on a backend's Service. `{host}` in a value stands for the Service's DNS name.
   *
   * @default - nothing
   */
  readonly meshServiceAnnotations?: Record<string, string>;

  /**
   * What `routeThroughMesh()` puts on a backend's Ingress. `{host}` in a value stands for the Service's DNS name.
   *
   * @default - nothing
   */
  readonly meshIngressAnnotations?: Record<string, string>;
}

export function custom(options: CustomControllerOptions): ControllerDefinition {
  return {
    controllerName: options.controllerName,
    ports: options.ports,
    metricsPort: options.metricsPort,
    rules: options.rules ?? [],
    routing: { service: options.meshServiceAnnotations ?? {}, ingress: options.meshIngressAnnotations ?? {} },
    check: () => {
      checkController(options);
      checkPorts(options);
    },
    pod: ({ className, publishService, watchedNamespaces }) => ({
      containers: options.containers.map((container) => ({
        ...container,
        envVariables: {
          ...podIdentity(),
          ...envValues({ INGRESS_CLASS: className, PUBLISH_SERVICE: publishService, WATCHED_NAMESPACES: watchedNamespaces.join(',') }),
          ...container.envVariables,
        },
      })),
    }),
  };
}

function checkController({ controllerName, containers }: CustomControllerOptions): void {
  if (!/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?\/\S+$/.test(controllerName)) {
    throw new InputError(`controllerName "${controllerName}" is not a domain and a path.`, 'Write it as in "example.com/ingress-controller".');
  }
  if (containers.length === 0) throw new InputError('The controller has no containers.', 'Give it at least one.');
  if (!containers.some(({ readiness }) => readiness)) {
    throw new InputError(
      'No container of the controller has a readiness probe, so a pod would take traffic before it has any routes.',
      'Set readiness on the container that serves the traffic.',
    );
  }
}

function checkPorts({ ports, metricsPort }: CustomControllerOptions): void {
  if (ports.length === 0) throw new InputError('The controller has no ports.', 'List those of its Service, as in { port: 80, targetPort: 8080 }.');
  for (const { port, targetPort = port } of ports) {
    checkPort(port, 'A port of the controller');
    checkPort(targetPort, 'A targetPort of the controller');
  }
  if (ports.length > 1 && new Set(ports.flatMap(({ name }) => name || [])).size < ports.length) {
    throw new InputError('The controller has several ports, and not each has a name of its own.', 'Name them, as in "http" and "https".');
  }
  if (metricsPort !== undefined) checkPort(metricsPort, 'metricsPort');
}
