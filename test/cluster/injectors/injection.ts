import type { Manifest } from '../harness/api';
import { IMAGES } from '../rig/images';
import { Release } from '../rig/versions';

/** What a scenario can set about the stand-ins in its namespace. Durations are in Go's syntax. */
export interface Injection {
  readonly mesh: 'istio' | 'linkerd' | 'none';
  readonly release: Release;
  /** How long the proxy takes to get ready. */
  readyAfter: string;
  /** Shortens the mesh's hold from its real one or two minutes. */
  holdTimeout?: string;
  /** An ordinary container to append, as the injectors of Vault and Dapr do. */
  extraContainer?: Manifest;
}

export function proxyCommand(command: string, settings: object | string): string[] {
  return ['/proxy', command, typeof settings === 'string' ? settings : JSON.stringify(settings)];
}

export function captureContainer(name: string, settings: object): Manifest {
  return {
    name,
    image: IMAGES.proxy,
    command: proxyCommand('capture', settings),
    securityContext: { runAsUser: 0, runAsGroup: 0, runAsNonRoot: false, capabilities: { add: ['NET_ADMIN', 'NET_RAW'], drop: ['ALL'] } },
  };
}

export function proxyContainer(name: string, uid: number, command: string[]): Manifest {
  return {
    name,
    image: IMAGES.proxy,
    command,
    // With no request a container gets the least CPU weight there is. A real proxy's would not fit ten pods on two cores.
    resources: { requests: { cpu: '20m' } },
    securityContext: { runAsUser: uid, runAsGroup: uid, runAsNonRoot: true, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
}

/** Both meshes order containers in this way. */
export function place(spec: Manifest, capture: Manifest, proxy: Manifest, how: { native: boolean; hold: boolean }): void {
  const initContainers = spec.initContainers ?? [];
  if (how.native) {
    spec.initContainers = [capture, { ...proxy, restartPolicy: 'Always' }, ...initContainers];
  } else {
    spec.initContainers = [...initContainers, capture];
    spec.containers = how.hold ? [proxy, ...spec.containers] : [...spec.containers, proxy];
  }
}

export function commaList(text = ''): string[] {
  return text.split(',').filter(Boolean);
}
