import { App, Chart, Duration } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-27';
import {
  BackoffConfiguredAgent, ClusterTarget, Hook, IngressController, IngressControllerWithMesh, LifecycleChecks,
  Mesh, MeshAwareDeployment, MeshAwareJob, PodLifecycle, Sidecar,
} from 'cdk8s-lifecycle';

const app = new App();

// Our own workloads, on a cluster that is too old for native sidecars.
const shop = new Chart(app, 'shop', { namespace: 'shop' });
new ClusterTarget({ kubernetesVersion: '1.25', mesh: Mesh.istio({ version: '1.18' }) }).attachTo(shop);

new MeshAwareJob(shop, 'Migrate', {
  containers: [{ image: 'example/migrate:1.4', command: ['/migrate', 'up'] }],
  sidecars: [Sidecar.fromContainer({ name: 'cache', image: 'example/cache:7', command: ['/cache'], portNumber: 6379 })],
});

const api = new MeshAwareDeployment(shop, 'Api', {
  containers: [{ name: 'api', image: 'example/api:5.0', portNumber: 8080 }],
  podMetadata: { annotations: { 'proxy.istio.io/config': 'concurrency: 2' } },
});
api.lifecycle.addPreStop('api', Hook.httpPost('/drain'));

new BackoffConfiguredAgent(shop, 'Agent', {
  containers: [{ image: 'example/agent:2.0' }],
  backoff: { maxDelay: Duration.seconds(60) },
});

new IngressControllerWithMesh(shop, 'Edge', { controller: IngressController.kong() });
new LifecycleChecks(shop, 'Checks');

// A workload that something else made, in a mesh that the library does not know.
const vendor = new Chart(app, 'vendor', { namespace: 'vendor' });
const mesh = Mesh.custom({
  name: 'Acme',
  optIn: { labels: { 'acme.example/inject': 'yes' } },
  optOut: { labels: { 'acme.example/inject': 'no' } },
  proxy: { containerName: 'acme-proxy', readyEndpoint: { port: 4191, path: '/ready' }, nativeAnnotation: 'acme.example/native' },
});
new ClusterTarget({ kubernetesVersion: '1.34', mesh }).attachTo(vendor);

new Deployment(vendor, 'Search', { containers: [{ image: 'example/search:8', portNumber: 9200 }] });
PodLifecycle.apply(vendor, { selector: { kind: 'Deployment' }, preStopDelay: Duration.seconds(10) });

app.synth();
