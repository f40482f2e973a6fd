import { ClusterTarget, Mesh } from 'cdk8s-lifecycle-plus-34';

export const CLUSTERS = {
  istio: new ClusterTarget({ kubernetesVersion: '1.27', mesh: Mesh.istio({ version: '1.22' }) }),
  plain: new ClusterTarget({ kubernetesVersion: '1.31', mesh: Mesh.none() }),
  ambient: new ClusterTarget({ kubernetesVersion: '1.34', mesh: Mesh.istioAmbient() }),
};
