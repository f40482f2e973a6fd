import { captureContainer, commaList, Injection, place, proxyCommand, proxyContainer } from './injection';
import type { Manifest } from '../harness/api';
import { minor } from '../rig/versions';

const UID = 2102;
const PORTS = { inbound: 4143, outbound: 4140 };
const READY = { httpGet: { path: '/ready', port: 4191 } };

/** The prefixes of the native-sidecar annotation, strongest first, with the 2.x release that first read each. */
const NATIVE_PREFIXES = [['config', 20], ['config.beta', 19], ['config.alpha', 15]] as const;

/** A stand-in for Linkerd's injector, for an install without the CNI plugin. */
export function injectLinkerd(pod: Manifest, { release, readyAfter, holdTimeout }: Injection): void {
  const { annotations = {} } = pod.metadata;
  if (!['enabled', 'ingress'].includes(annotations['linkerd.io/inject']) || pod.spec.hostNetwork) {
    return;
  }
  const version = minor(release.linkerd);
  const asked = NATIVE_PREFIXES
    .filter(([, since]) => version >= since)
    .map(([prefix]) => annotations[`${prefix}.linkerd.io/proxy-enable-native-sidecar`])
    .find(value => value === 'true' || value === 'false');
  const native = asked ? asked === 'true' : version >= 20;
  const hold = annotations['config.linkerd.io/proxy-await'] !== 'disabled';
  const waitBeforeExit = annotations['config.alpha.linkerd.io/proxy-wait-before-exit-seconds'];

  const capture = captureContainer('linkerd-init', {
    ...PORTS,
    uid: UID,
    includeInbound: ['*'],
    skipInbound: ['4190', '4191', ...commaList(annotations['config.linkerd.io/skip-inbound-ports'])],
    skipOutbound: commaList(annotations['config.linkerd.io/skip-outbound-ports']),
    skipNetworks: commaList(annotations['config.linkerd.io/skip-subnets']),
  });
  const proxy = proxyContainer('linkerd-proxy', UID, proxyCommand('linkerd', {
    ...PORTS,
    readyAfter,
    shutdownEndpoint: version < 16 || annotations['config.linkerd.io/proxy-admin-shutdown'] === 'enabled',
  }));
  proxy.readinessProbe = { ...READY, initialDelaySeconds: 2 };
  if (native) {
    proxy.startupProbe = hold ? { ...READY, periodSeconds: 1, failureThreshold: 120 } : undefined;
  } else {
    const wait = { url: 'http://127.0.0.1:4191/ready', interval: '1s', timeout: holdTimeout ?? '2m' };
    proxy.lifecycle = {
      postStart: hold ? { exec: { command: proxyCommand('hold', wait) } } : undefined,
      preStop: /^\d+$/.test(waitBeforeExit) ? { exec: { command: proxyCommand('sleep', `${waitBeforeExit}s`) } } : undefined,
    };
  }
  place(pod.spec, capture, proxy, { native, hold });
}
