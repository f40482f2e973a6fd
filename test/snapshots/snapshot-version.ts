import { isDeepStrictEqual } from 'node:util';
import { App, Yaml } from 'cdk8s';
import { showcase } from '../../examples/showcase/app';
import { ClusterTarget, Mesh } from '../../src';
import { captureWarnings, synth } from '../support/synth';

/** For each Kubernetes minor up to the key, a mesh version of its age. */
const ISTIO = { 23: '1.16', 25: '1.18', 26: '1.19', 28: '1.23', 30: '1.24', 31: '1.26', 33: '1.27', 34: '1.28', 36: '1.30', 37: '1.31' };
const LINKERD = { 25: 'stable-2.14.10', 29: '2.16', 32: '2.18', 34: 'edge-25.10.7', 37: 'edge-26.8.1' };
const KUMA = { 28: '2.7', 32: '2.11', 37: '2.14' };

const CUSTOM = Mesh.custom({
  name: 'Acme',
  optIn: { annotations: { 'acme.example/inject': 'true' } },
  optOut: { annotations: { 'acme.example/inject': 'false' } },
  proxy: {
    containerName: 'acme-proxy',
    readyEndpoint: { port: 7000, path: '/ready' },
    quitEndpoint: { port: 7000, path: '/quit' },
    nativeAnnotation: 'acme.example/native',
    drainAnnotation: 'acme.example/drain',
    excludeInboundPortsAnnotation: 'acme.example/skip-inbound',
  },
});

/** The helper scripts have a snapshot of their own. */
function withoutScripts(objects) {
  return JSON.parse(JSON.stringify(objects, (key, value) => key !== 'command' ? value : value.map((word) => word.includes('\n') ? '(script)' : word)));
}

/** `value`, with "(same)" for each part that is as in `base`. Lists of named things are compared by name. */
function difference(base, value) {
  if (isDeepStrictEqual(base, value)) return value?.name ? `(same: ${value.name})` : '(same)';
  if (typeof base !== 'object' || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map((item) => item.name ? difference(base.find(({ name }) => name === item.name), item) : item);
  const changed = Object.keys({ ...base, ...value }).filter((key) => key === 'name' || !isDeepStrictEqual(base[key], value[key]));
  return Object.fromEntries(changed.map((key) => [key, key === 'name' ? value.name : difference(base[key], value[key]) ?? '(absent)']));
}

/** Records the example app on one Kubernetes version: whole with no mesh and with Istio, and what each other mesh changes. */
export function snapshotVersion(minor) {
  captureWarnings();
  const ofItsAge = (versions) => ({ version: Object.entries<string>(versions).find(([upTo]) => minor <= Number(upTo))![1] });
  const objectsWith = (mesh) => withoutScripts(synth(showcase(new App(), 'app', new ClusterTarget({ kubernetesVersion: `1.${minor}`, mesh }))));
  const changedBy = (mesh) => {
    const base = objectsWith(Mesh.none());
    return objectsWith(mesh).map((object, index) => [base[index], object]).filter(([before, after]) => !isDeepStrictEqual(before, after));
  };

  test('no mesh', () => expect(Yaml.stringify(...objectsWith(Mesh.none()))).toMatchSnapshot());

  test(`Istio ${ofItsAge(ISTIO).version}: the objects that differ from no mesh`, () => {
    expect(Yaml.stringify(...changedBy(Mesh.istio(ofItsAge(ISTIO))).map(([, after]) => after))).toMatchSnapshot();
  });

  test.each([
    ['Istio ambient', Mesh.istioAmbient()],
    [`Linkerd ${ofItsAge(LINKERD).version}`, Mesh.linkerd(ofItsAge(LINKERD))],
    [`Kuma ${ofItsAge(KUMA).version}`, Mesh.kuma(ofItsAge(KUMA))],
    ['a custom mesh', CUSTOM],
  ])('%s: the fields that differ from no mesh', (_, mesh) => {
    const changes = changedBy(mesh).map(([before, after]) => ({ [`${after.kind}/${after.metadata.name}`]: difference(before, after) }));
    expect(Yaml.stringify(...changes)).toMatchSnapshot();
  });
}
