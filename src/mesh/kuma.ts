import { MeshAdapter } from './adapter';
import { readGoDuration } from './go-duration';
import { extendListAnnotation, putAnnotation, putLabel, readSwitch, requireAnnotation } from './metadata';
import { parseMinor, ReleaseLine } from './release';
import { hasFeature } from '../kubernetes/features';
import { InputError } from '../kubernetes/input-error';
import { Metadata } from '../kubernetes/pod-types';

/** Options for `Mesh.kuma()`. */
export interface KumaOptions {
  /** The control plane's version, 2.4 or newer, as in `2.14` or `2.14.3`. */
  readonly version: string;

  /**
   * The install's `experimental.sidecarContainers`. A pod cannot choose for itself.
   *
   * @default - true from Kuma 2.14, false before
   */
  readonly nativeSidecars?: boolean;
}

const RELEASES: ReleaseLine = { mesh: 'Kuma', major: 2, oldestMinor: 4, examples: '"2.14" or "2.14.3"' };

/** The minor release that brought each behaviour. */
const SINCE = { nativeSidecars: 7, excludedAddresses: 9, nativeByDefault: 14, readinessPort: 14 };

const INJECT = 'kuma.io/sidecar-injection';
const WAIT = 'kuma.io/wait-for-dataplane-ready';
const DRAIN = 'kuma.io/sidecar-drain-time';

const ON = ['enabled', 'true', 'yes'];
const OFF = ['disabled', 'false', 'no'];

export function kuma(options: KumaOptions): MeshAdapter {
  const minor = parseMinor(options.version, RELEASES);
  if (options.nativeSidecars && minor < SINCE.nativeSidecars) {
    throw new InputError(`Kuma 2.${minor} has no native sidecars.`, `Remove nativeSidecars, or use Kuma 2.${SINCE.nativeSidecars} or newer.`);
  }
  const installIsNative = options.nativeSidecars ?? minor >= SINCE.nativeByDefault;
  return {
    name: `Kuma 2.${minor}`,
    neverInjectedNamespaces: ['kube-system'],
    skipsHostNetwork: true,
    membership: (pod) => readSwitch(INJECT, pod.labels?.[INJECT] ?? pod.annotations?.[INJECT], ON, OFF),
    setMembership: (pod, inMesh) => {
      const value = inMesh ? 'enabled' : 'disabled';
      putLabel(pod, INJECT, value);
      if (pod.annotations?.[INJECT] !== undefined) putAnnotation(pod, INJECT, value);
    },
    bypassInbound: (pod) => turnOn(pod, 'kuma.io/gateway', 'enabled'),
    proxy: {
      containerName: 'kuma-sidecar',
      // Envoy's admin port answers until it moves to a Unix socket.
      ready: { port: minor >= SINCE.readinessPort ? 9902 : 9901, path: '/ready' },
      quitWaitsOutDrain: false,
      pinnable: false,
      isNativeByDefault: (version) => installIsNative && hasFeature(version, 'nativeSidecars'),
      settings: ['drainDuration', 'excludeInboundPorts', 'excludeOutboundPorts', ...minor >= SINCE.excludedAddresses ? ['excludeOutboundCidrs' as const] : []],
      nativeIgnoresDrain: false,
      howToGoNative: `install Kuma 2.${SINCE.nativeSidecars} or newer with experimental.sidecarContainers and pass nativeSidecars: true to Mesh.kuma()`,
      howInitContainersConnect: 'list its destinations in proxy.excludeOutboundPorts',
      read: (pod) => ({ drainSeconds: readGoDuration(pod.annotations?.[DRAIN], DRAIN) }),
      write: (pod, { native, drainSeconds, settings }) => {
        if (!native) turnOn(pod, WAIT, 'true');
        if (drainSeconds !== undefined) requireAnnotation(pod, DRAIN, `${drainSeconds}s`);
        extendListAnnotation(pod, 'traffic.kuma.io/exclude-inbound-ports', settings.excludeInboundPorts);
        extendListAnnotation(pod, 'traffic.kuma.io/exclude-outbound-ports', settings.excludeOutboundPorts);
        extendListAnnotation(pod, 'traffic.kuma.io/exclude-outbound-ips', settings.excludeOutboundCidrs);
      },
    },
  };
}

/** Kuma has several words for "on", and the pod's own is kept. */
function turnOn(pod: Metadata, key: string, value: string): void {
  if (!ON.includes(pod.annotations?.[key] ?? '')) requireAnnotation(pod, key, value);
}
