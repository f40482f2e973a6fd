import { Size } from 'cdk8s';
import { ContainerProps, ContainerResources, EnvValue, ImagePullPolicy } from 'cdk8s-plus-27';
import { envValues, flagName, httpProbe, podIdentity, refuseSettings, resourcesOf, restricted, scratchMount } from './containers';
import { ControllerDefinition, HOST, Install, MeshRouting } from './definition';
import { maxConnectionAge } from './keep-alive';
import { gatewayVariables, kongGateway } from './kong-gateway';
import { KONG_RULES } from './kong-rules';

/** Options for `IngressController.kong()`. */
export interface KongOptions {
  /**
   * The image of the `proxy` container: Kong 3.4.1 or newer.
   *
   * @default "kong:3.9"
   */
  readonly image?: string;

  /**
   * The resources of the `proxy` container.
   *
   * @default - requests of 250m CPU and 512Mi, and a limit of 2Gi
   */
  readonly resources?: ContainerResources;

  /**
   * Variables for the `proxy` container, such as `KONG_LOG_LEVEL`. Each replaces a default of the same name.
   *
   * @default - none
   */
  readonly envVariables?: Record<string, EnvValue>;

  /**
   * The image of the `ingress-controller` container. The RBAC rules are those that release 3.5 needs.
   *
   * @default "kong/kubernetes-ingress-controller:3.5"
   */
  readonly controllerImage?: string;

  /**
   * The resources of the `ingress-controller` container.
   *
   * @default - requests of 100m CPU and 128Mi, and a limit of 1Gi
   */
  readonly controllerResources?: ContainerResources;

  /**
   * Variables for the `ingress-controller` container, such as `CONTROLLER_LOG_LEVEL`. Each replaces a default of the same name.
   *
   * @default - none
   */
  readonly controllerEnvVariables?: Record<string, EnvValue>;

  /**
   * Flags for the `ingress-controller` container. A flag takes precedence over its variable.
   *
   * @default - none
   */
  readonly controllerArgs?: string[];
}

const PROXY = 'proxy';
const CONTROLLER = 'ingress-controller';
const UID = 1000;
const PREFIX = '/kong_prefix/';
const KEEPALIVE_TIME = 'KONG_NGINX_PROXY_KEEPALIVE_TIME';
const PORTS = { http: 8000, https: 8443, status: 8100, admin: 8444, health: 10254, metrics: 10255 };

const PROXY_LISTEN = `${listen(PORTS.http)}, ${listen(PORTS.https, ' http2 ssl')}`;

const ROUTING: MeshRouting = {
  service: { 'ingress.kubernetes.io/service-upstream': 'true', 'konghq.com/host-header': HOST },
  route: { 'konghq.com/preserve-host': 'false' },
};

export function kong(options: KongOptions): ControllerDefinition {
  const givenListen = options.envVariables?.KONG_PROXY_LISTEN;
  return {
    controllerName: 'ingress-controllers.konghq.com/kong',
    ports: [{ name: 'http', port: 80, targetPort: PORTS.http }, { name: 'https', port: 443, targetPort: PORTS.https }],
    metricsPort: PORTS.metrics,
    rules: KONG_RULES,
    routing: ROUTING,
    gateway: kongGateway({
      controllerArgs: options.controllerArgs ?? [],
      controllerVariables: options.controllerEnvVariables ?? {},
      proxyListen: givenListen ? givenListen.value : PROXY_LISTEN,
      routing: ROUTING,
    }),
    check: () => refuseSettings([...Object.keys(options.controllerEnvVariables ?? {}), ...options.controllerArgs?.map(flagName) ?? []], {
      'CONTROLLER_INGRESS_CLASS': 'className',
      '--ingress-class': 'className',
      'CONTROLLER_WATCH_NAMESPACE': 'watchedNamespaces',
      '--watch-namespace': 'watchedNamespaces',
    }),
    // Kong is not ready until the controller has configured it, and the controller opens no port until Kong answers.
    // So both are ordinary containers, and neither holds back the other.
    pod: (install) => ({
      containers: [proxy(options, install), controller(options, install)],
      // Kong faces the internet and runs plugins, while the token can read Secrets.
      tokenHolder: CONTROLLER,
      defaults: {
        neverSidecars: [CONTROLLER],
        stopCommands: { [PROXY]: ({ delay, shutdown }) => ['kong', 'quit', `--wait=${delay}`, `--timeout=${shutdown}`] },
        stopVariables: { [PROXY]: ({ delay }) => keepAliveVariables(options, delay) },
      },
    }),
  };
}

/** Sets nginx's `keepalive_time` on the server for both public ports, where it would hide a user's value for all servers. */
function keepAliveVariables({ envVariables = {} }: KongOptions, delay: number): Record<string, string> {
  const age = maxConnectionAge(delay);
  const isGiven = [KEEPALIVE_TIME, 'KONG_NGINX_HTTP_KEEPALIVE_TIME'].some((name) => name in envVariables);
  return age && !isGiven ? { [KEEPALIVE_TIME]: age } : {};
}

function listen(port: number, flags: string = ''): string {
  return `0.0.0.0:${port}${flags}, [::]:${port}${flags}`;
}

function proxy(options: KongOptions, { scope }: Install): ContainerProps {
  return {
    name: PROXY,
    image: options.image ?? 'kong:3.9',
    imagePullPolicy: ImagePullPolicy.IF_NOT_PRESENT,
    ports: [{ name: 'proxy', number: PORTS.http }, { name: 'proxy-tls', number: PORTS.https }, { name: 'status', number: PORTS.status }],
    envVariables: {
      ...envValues({
        KONG_DATABASE: 'off',
        KONG_KIC: 'on',
        KONG_PREFIX: PREFIX,
        KONG_PROXY_LISTEN: PROXY_LISTEN,
        KONG_PORT_MAPS: `80:${PORTS.http}, 443:${PORTS.https}`,
        KONG_STATUS_LISTEN: listen(PORTS.status),
        KONG_ADMIN_LISTEN: `127.0.0.1:${PORTS.admin} http2 ssl`,
        KONG_ADMIN_GUI_LISTEN: 'off',
        KONG_CLUSTER_LISTEN: 'off',
        KONG_STREAM_LISTEN: 'off',
        KONG_ANONYMOUS_REPORTS: 'off',
        KONG_ROUTER_FLAVOR: 'traditional',
        KONG_LUA_PACKAGE_PATH: '/opt/?.lua;/opt/?/init.lua;;',
        KONG_NGINX_DAEMON: 'off',
        // nginx would start one for each of the node's cores, whatever the container's share.
        KONG_NGINX_WORKER_PROCESSES: '2',
        KONG_PROXY_ACCESS_LOG: '/dev/stdout',
        KONG_PROXY_ERROR_LOG: '/dev/stderr',
        KONG_PROXY_STREAM_ACCESS_LOG: '/dev/stdout basic',
        KONG_PROXY_STREAM_ERROR_LOG: '/dev/stderr',
        KONG_ADMIN_ACCESS_LOG: '/dev/stdout',
        KONG_ADMIN_ERROR_LOG: '/dev/stderr',
        KONG_STATUS_ACCESS_LOG: 'off',
        KONG_STATUS_ERROR_LOG: '/dev/stderr',
      }),
      ...options.envVariables,
    },
    startup: httpProbe(PORTS.status, '/status', 2, 90),
    liveness: httpProbe(PORTS.status, '/status', 10, 3),
    // Unlike /status, it fails until a configuration is loaded.
    readiness: httpProbe(PORTS.status, '/status/ready', 2, 3),
    resources: options.resources ?? resourcesOf(250, 512, 2048),
    securityContext: restricted(UID),
    volumeMounts: [scratchMount(scope, 'kong-prefix', PREFIX, Size.mebibytes(256)), scratchMount(scope, 'kong-tmp', '/tmp', Size.gibibytes(1))],
  };
}

function controller(options: KongOptions, { className, publishService, watchedNamespaces, metrics, gateway }: Install): ContainerProps {
  return {
    name: CONTROLLER,
    image: options.controllerImage ?? 'kong/kubernetes-ingress-controller:3.5',
    imagePullPolicy: ImagePullPolicy.IF_NOT_PRESENT,
    args: options.controllerArgs,
    ports: [{ name: 'health', number: PORTS.health }, ...metrics ? [{ name: 'metrics', number: PORTS.metrics }] : []],
    envVariables: {
      ...podIdentity(),
      ...envValues({
        CONTROLLER_KONG_ADMIN_URL: `https://127.0.0.1:${PORTS.admin}`,
        // Kong signs its own certificate, and the call never leaves the pod.
        CONTROLLER_KONG_ADMIN_TLS_SKIP_VERIFY: 'true',
        CONTROLLER_INGRESS_CLASS: className,
        CONTROLLER_PUBLISH_SERVICE: publishService,
        CONTROLLER_WATCH_NAMESPACE: watchedNamespaces.join(',') || undefined,
        CONTROLLER_METRICS_BIND_ADDRESS: metrics ? `:${PORTS.metrics}` : '0',
        CONTROLLER_ANONYMOUS_REPORTS: 'false',
        ...gatewayVariables(className, gateway !== undefined),
      }),
      ...options.controllerEnvVariables,
    },
    // From 3.4.4 the port opens only once Kong and the API server have answered, which liveness would not wait for.
    startup: httpProbe(PORTS.health, '/healthz', 2, 90),
    liveness: httpProbe(PORTS.health, '/healthz', 10, 3),
    readiness: httpProbe(PORTS.health, '/readyz', 2, 3),
    resources: options.controllerResources ?? resourcesOf(100, 128, 1024),
    securityContext: restricted(UID),
  };
}
