import { join } from 'node:path';
import { App, Names } from 'cdk8s';
import { showcase } from './app';
import { ClusterTarget, Mesh } from 'cdk8s-lifecycle';

const app = new App({ outdir: join('dist', 'showcase') });

showcase(app, 'legacy', new ClusterTarget({ kubernetesVersion: '1.25', mesh: Mesh.istio({ version: '1.18' }) }));
showcase(app, 'native', new ClusterTarget({ kubernetesVersion: '1.34', mesh: Mesh.istio({ version: '1.28' }) }));

app.synth();
for (const chart of app.charts) {
  const { kubernetesVersion } = ClusterTarget.of(chart);
  console.log(`Kubernetes ${kubernetesVersion}: ${join(app.outdir, Names.toDnsLabel(chart) + app.outputFileExtension)}`);
}
