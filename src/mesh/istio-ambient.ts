import { MeshAdapter } from './adapter';
import { putLabel, readSwitch, requireAnnotation } from './metadata';

const DATAPLANE_MODE = 'istio.io/dataplane-mode';

/** The node's ztunnel is there before the pod and after it, so there is nothing to wait for or to stop. */
export const ISTIO_AMBIENT: MeshAdapter = {
  name: 'Istio ambient',
  neverInjectedNamespaces: ['kube-system'],
  skipsHostNetwork: true,
  membership: (pod) => readSwitch(DATAPLANE_MODE, pod.labels?.[DATAPLANE_MODE], ['ambient'], ['none']),
  setMembership: (pod, inMesh) => putLabel(pod, DATAPLANE_MODE, inMesh ? 'ambient' : 'none'),
  bypassInbound: (pod) => requireAnnotation(pod, 'ambient.istio.io/bypass-inbound-capture', 'true'),
};
