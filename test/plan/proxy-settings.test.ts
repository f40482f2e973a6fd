import { Duration } from 'cdk8s';
import { Cpu } from 'cdk8s-plus-27';
import { IngressController, IngressControllerWithMesh, Mesh, MeshAwareDeployment, PodLifecycle } from '../../src';
import { chartWith, CUSTOM_MESH } from '../checks/support';
import { captureWarnings, chartFor, LEGACY, manifest, NATIVE, NATIVE_NO_MESH, podOf, synth } from '../support/synth';

const warnings = captureWarnings();

const SETTINGS = {
  drainDuration: Duration.seconds(77),
  exitOnZeroConnections: true,
  excludeInboundPorts: [9102],
  excludeOutboundPorts: [5432],
  excludeOutboundCidrs: ['10.1.0.0/16'],
  resources: { cpu: { request: Cpu.millis(50) } },
};

const { containerName, readyEndpoint } = CUSTOM_MESH.proxy;
const bare = (nativeSidecars) => Mesh.custom({ ...CUSTOM_MESH, proxy: { containerName, readyEndpoint, nativeSidecars } });
const on = (kubernetesVersion, mesh) => ({ kubernetesVersion, mesh });
const AMBIENT = on('1.34', Mesh.istioAmbient());
const OLD_KUMA = on('1.27', Mesh.kuma({ version: '2.8' }));

const web = (target, proxy, props = {}) => new MeshAwareDeployment(chartFor(target), 'Web', { containers: [{ image: 'x' }], proxy, ...props });

function outcome(target, setting) {
  let pod;
  const workload = web(target, { [setting]: SETTINGS[setting] });
  try {
    pod = podOf(workload);
  } catch (error: any) {
    expect(error.message).toMatch(new RegExp(`shop/Web.*proxy sets "${setting}", but .* Remove it`, 's'));
    return 'error';
  }
  const isSame = JSON.stringify(pod) === JSON.stringify(podOf(web(target, undefined)));
  expect(workload.lifecycle.explain().includes(`Skipped\n  proxy.${setting}, because `)).toBe(isSame);
  return isSame ? 'skipped' : 'written';
}

test.each([
  ['no mesh', NATIVE_NO_MESH, 'skipped skipped skipped skipped skipped skipped'],
  ['ambient', AMBIENT, 'skipped skipped error skipped skipped skipped'],
  ['legacy Istio', LEGACY, 'written written written written written written'],
  ['native Istio', NATIVE, 'written written written written written written'],
  ['legacy Linkerd', on('1.27', Mesh.linkerd({ version: '2.14' })), 'written error written written written written'],
  ['native Linkerd', on('1.34', Mesh.linkerd({ version: '2.19' })), 'written skipped written written written written'],
  ['legacy Kuma 2.8', OLD_KUMA, 'written error written written error error'],
  ['native Kuma', on('1.34', Mesh.kuma({ version: '2.14' })), 'written skipped written written written error'],
  ['a custom mesh with no proxy', on('1.34', Mesh.custom({ ...CUSTOM_MESH, proxy: undefined })), 'skipped skipped error skipped skipped skipped'],
  ['a legacy custom proxy with no settings', on('1.34', bare(false)), 'error error error error error error'],
  ['a native custom proxy with no settings', on('1.34', bare(true)), 'skipped skipped error error error error'],
])('each setting on %s', (_name, target, expected) => {
  expect(Object.keys(SETTINGS).map((setting) => outcome(target, setting)).join(' ')).toBe(expected);
});

test('a skipped setting is no warning, and explain() gives its reason', () => {
  const workload = web(NATIVE_NO_MESH, SETTINGS);
  synth(workload);
  expect(warnings()).toEqual([]);
  expect(workload.lifecycle.explain()).toContain('proxy.excludeOutboundPorts, because the cluster has no mesh.');
  expect(web(AMBIENT, { resources: SETTINGS.resources }).lifecycle.explain()).toContain('proxy.resources, because Istio ambient puts no proxy in the pod.');
});

test('a value that asks for nothing is no error', () => {
  const workload = web(OLD_KUMA, { exitOnZeroConnections: false, excludeOutboundCidrs: [], resources: {} });
  expect(podOf(workload)).toEqual(podOf(web(OLD_KUMA, undefined)));
});

test('ambient skips excludeInboundPorts for a pod whose inbound traffic it leaves alone', () => {
  const proxy = { excludeInboundPorts: [9102] };
  expect(web(AMBIENT, proxy, { inMesh: false }).lifecycle.explain()).toContain('proxy.excludeInboundPorts, because the pod is outside the mesh.');
  const ingress = new IngressControllerWithMesh(chartFor(AMBIENT), 'Edge', { controller: IngressController.traefik(), proxy });
  expect(ingress.lifecycle.explain()).toContain('Skipped\n  proxy.excludeInboundPorts');
});

test.each([
  [OLD_KUMA, {}, 'resources', 'the proxy of Kuma 2.8 has no such setting'],
  [AMBIENT, { labels: { 'app': 'web', 'istio.io/dataplane-mode': 'ambient' } }, 'excludeInboundPorts', 'Istio ambient cannot leave single inbound ports out of the mesh'],
  [NATIVE, {}, 'drainDuration', 'a native proxy outlasts the app by itself'],
  [LEGACY, { annotations: { 'sidecar.istio.io/proxyCPU': '1' } }, 'resources', 'the pod has its own value'],
  [LEGACY, { annotations: { 'proxy.istio.io/config': 'terminationDrainDuration: 40s' } }, 'exitOnZeroConnections', 'the pod has its own drain'],
])('explain() names a default that gives way (%#)', (target, metadata, setting, reason) => {
  const chart = chartWith(target, manifest('Deployment', {}, metadata));
  const [lifecycle] = PodLifecycle.applyDefaults(chart, { injectedByDefault: true, proxy: { [setting]: SETTINGS[setting] } }).lifecycles;
  expect(lifecycle.explain()).toContain(`proxy.${setting}, because ${reason}.`);
});
