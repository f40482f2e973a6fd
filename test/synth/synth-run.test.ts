import { readdirSync } from 'node:fs';
import { ApiObject, App, Chart, JsonPatch, Lazy, Testing, YamlOutputType } from 'cdk8s';
import { ClusterTarget, LifecycleChecks, PodLifecycle } from '../../src';
import { chartFor, manifest, NATIVE_NO_MESH, synth, templateOf } from '../support/synth';

const TCP_HOOK = JsonPatch.add('/spec/template/spec/containers/0/lifecycle', { preStop: { tcpSocket: { port: 80 } } });

test.each([
  // As jsii calls it.
  ['synthYaml() of six charts', 6, (app) => App.prototype.synthYaml.call(app)],
  ['synth() of six charts', 6, (app) => app.synth()],
  ['toJson() of one chart', 1, (app) => app.charts[0].toJson()],
])('with the checks, %s renders each object twice', (_, charts, run) => {
  const app = Testing.app();
  new ClusterTarget(NATIVE_NO_MESH).attachTo(app);
  PodLifecycle.applyDefaults(app);
  const renders: number[] = [];
  const counter = () => {
    const at = renders.push(0) - 1;
    return Lazy.any({ produce: () => ++renders[at] });
  };
  for (let index = 0; index < charts; index++) {
    const chart = new Chart(app, `chart${index}`);
    ['Web', 'Api'].forEach((id) => new ApiObject(chart, id, { ...manifest('Deployment'), counted: counter() }));
    new ApiObject(chart, 'Service', { apiVersion: 'v1', kind: 'Service', counted: counter() });
    new LifecycleChecks(chart, 'Checks');
  }
  run(app);
  expect(new Set(renders)).toEqual(new Set([2]));
});

test.each(Object.values(YamlOutputType).filter((type) => typeof type === 'number'))('the checks fail a synth of output type %d before it writes', (yamlOutputType) => {
  const app = Testing.app({ yamlOutputType });
  new ApiObject(new Chart(app, 'shop'), 'Web', manifest('Deployment')).addJsonPatch(TCP_HOOK);
  new LifecycleChecks(app, 'Checks', { target: new ClusterTarget(NATIVE_NO_MESH) });
  expect(() => app.synth()).toThrow('tcp-socket-hook');
  expect(readdirSync(app.outdir)).toEqual([]);
});

test('a call that matches nothing fails the synth of an app with no chart', () => {
  const app = new App();
  PodLifecycle.apply(app);
  expect(() => app.synthYaml()).toThrow('matches nothing');
});

test('an object\'s own toJson() sees a change that was made after its chart was rendered', () => {
  const chart = chartFor(NATIVE_NO_MESH);
  const web = new ApiObject(chart, 'Web', manifest('Rollout'));
  const service = new ApiObject(chart, 'Service', { apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }] } });
  PodLifecycle.apply(chart);
  expect(templateOf(synth(chart)[0]).spec.containers[0].lifecycle).toBeUndefined();
  service.addJsonPatch(JsonPatch.add('/spec/selector', { app: 'web' }));
  expect(templateOf(web.toJson()).spec.containers[0].lifecycle).toBeDefined();
});

test('a change between two synths is seen', () => {
  const chart = chartFor(NATIVE_NO_MESH);
  const web = new ApiObject(chart, 'Web', manifest('Deployment'));
  new LifecycleChecks(chart, 'Checks');
  App.of(chart).synthYaml();
  web.addJsonPatch(TCP_HOOK);
  expect(() => App.of(chart).synthYaml()).toThrow('tcp-socket-hook');
  expect(() => synth(chart)).toThrow('tcp-socket-hook');
});

test('so is one that a validation makes', () => {
  const chart = chartFor(NATIVE_NO_MESH);
  const web = new ApiObject(chart, 'Web', manifest('Deployment'));
  new LifecycleChecks(chart, 'Checks').node.addValidation({ validate: () => (web.addJsonPatch(TCP_HOOK), []) });
  expect(() => App.of(chart).synthYaml()).toThrow('tcp-socket-hook');
});

test('a workload added between two synths is covered', () => {
  const chart = chartFor(NATIVE_NO_MESH);
  PodLifecycle.applyDefaults(chart);
  synth(chart);
  new ApiObject(chart, 'Web', manifest('Deployment'));
  expect(templateOf(synth(chart)[0]).spec.containers[0].lifecycle).toEqual({ preStop: { sleep: { seconds: 5 } } });
});
