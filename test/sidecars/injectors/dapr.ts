import { realContainer, settingsOf } from './real-container';
import type { Manifest } from '../../cluster/harness/api';

const SOCKETS = { name: 'dapr-unix-domain-socket', mountPath: '/var/run/dapr-sockets' };

/** The flag that each of these annotations becomes. */
const FLAGS = {
  'app-id': 'app-id',
  'app-port': 'app-port',
  'block-shutdown-duration': 'dapr-block-shutdown-duration',
  'enable-app-health-check': 'enable-app-health-check',
  'app-health-probe-interval': 'app-health-probe-interval',
};

/** A stand-in for Dapr's injector. It adds the real daprd, in standalone mode, since the rig has no control plane of Dapr's. */
export function injectDapr(pod: Manifest): void {
  const settings = settingsOf(pod, 'dapr.io/');
  if (settings.enabled !== 'true') {
    return;
  }
  const { spec } = pod;
  const daprd = realContainer('daprd', 'daprd', {
    args: [
      '--mode=standalone', '--dapr-http-port=3500', '--dapr-public-port=3501', '--dapr-listen-addresses=[::1],127.0.0.1',
      ...Object.entries(FLAGS).filter(([key]) => key in settings).map(([key, flag]) => `--${flag}=${settings[key]}`),
    ],
    readinessProbe: { httpGet: { path: '/v1.0/healthz', port: 3501 }, periodSeconds: 1, failureThreshold: 5 },
  });
  if (settings['unix-domain-socket-path']) {
    daprd.args.push(`--unix-domain-socket=${SOCKETS.mountPath}`);
    daprd.volumeMounts = [SOCKETS];
    spec.volumes = [...spec.volumes ?? [], { name: SOCKETS.name, emptyDir: {} }];
  }
  if (settings['enable-native-sidecar'] === 'true') {
    spec.initContainers = [...spec.initContainers ?? [], { ...daprd, restartPolicy: 'Always' }];
  } else {
    spec.containers.push(daprd);
  }
}
