// Loads cdk8s-lifecycle beside another line's package, and asserts that any part of an app may come from either.
//   node two-packages.js PACKAGE CDK8S-PLUS
const assert = require('node:assert/strict');
const { App, Chart, Duration, Testing } = require('cdk8s');

const plus = require(process.argv[3]);
const [first, second] = [require('cdk8s-lifecycle'), require(process.argv[2])];
assert.notEqual(first.PodLifecycle, second.PodLifecycle);

let warnings;
console.warn = (message) => warnings.push(message);

/** Each argument is the package that one part is taken from. */
function synth(target, mesh, policy, values, checks) {
  warnings = [];
  const chart = new Chart(new App(), 'shop', { namespace: 'shop' });
  new target.ClusterTarget({ kubernetesVersion: '1.27', mesh: mesh.Mesh.istio({ version: '1.22' }) }).attachTo(chart);
  policy.PodLifecycle.applyDefaults(chart, { preStopDelay: Duration.seconds(17) });
  new checks.LifecycleChecks(chart, 'Checks');

  const sidecars = [values.Sidecar.cloudSqlProxy({ instances: ['project:region:db'] })];
  const containers = [{ name: 'app', image: 'example/app', command: ['/app'], portNumber: 8080 }];
  const podMetadata = { annotations: { 'proxy.istio.io/config': 'concurrency: 2' } };
  for (const [index, library] of [first, second].entries()) {
    new library.MeshAwareJob(chart, `Job${index}`, { containers, sidecars });
    const web = new library.MeshAwareDeployment(chart, `Web${index}`, { containers, sidecars, podMetadata, disruptionBudget: {} });
    web.lifecycle.addPreStop('app', values.Hook.httpPost('/drain'));
    web.exposeViaService();
  }
  const plain = new plus.Deployment(chart, 'Plain', { containers });
  first.PodLifecycle.apply(plain, { shutdownTimeout: Duration.seconds(41) });
  second.PodLifecycle.apply(plain, { sidecars });
  return { objects: Testing.synth(chart), warnings };
}

const reference = synth(first, first, first, first, first);
const pods = reference.objects.flatMap(({ spec }) => spec.template?.spec ?? []);
assert.equal(pods.length, 5);
for (const { containers } of pods) assert.equal(containers.filter(({ name }) => name === 'cloud-sql-proxy').length, 1);
assert.ok(pods.at(-1).terminationGracePeriodSeconds > 17 + 41);

const twoControllers = new Chart(new App(), 'edge', { namespace: 'edge' });
new first.ClusterTarget({ kubernetesVersion: '1.34', mesh: first.Mesh.none() }).attachTo(twoControllers);
for (const [index, library] of [first, second].entries()) {
  new library.IngressControllerWithMesh(twoControllers, `Edge${index}`, { controller: library.IngressController.traefik(), className: 'edge' });
}
assert.throws(() => Testing.synth(twoControllers), /also has the class "edge"/);

for (let mix = 1; mix < 2 ** synth.length; mix++) {
  const packages = [...mix.toString(2).padStart(synth.length, '0')].map((digit) => [first, second][digit]);
  assert.deepEqual(synth(...packages), reference);
}
