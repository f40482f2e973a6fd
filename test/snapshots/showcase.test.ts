import { isDeepStrictEqual } from 'node:util';
import { App, Yaml } from 'cdk8s';
import { showcase } from '../../examples/showcase/app';
import { ClusterTarget, Mesh } from '../../src';
import { NEWEST_MINOR, OLDEST_MINOR } from '../../src/kubernetes/version';
import { captureWarnings, synth } from '../support/synth';

/** For each Kubernetes minor up to the key, a mesh version of its age. */
const ISTIO = { 23: '1.16', 25: '1.18', 26: '1.19', 28: '1.23', 30: '1.24', 31: '1.26', 33: '1.27', 34: '1.28', 36: '1.30', 37: '1.31', 38: '1.32' };
const LINKERD = { 25: 'stable-2.14.10', 29: '2.16', 32: '2.18', 34: 'edge-25.10.7', 38: 'edge-26.8.1' };
const KUMA = { 28: '2.7', 32: '2.11', 38: '2.14' };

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

const MINORS = Array.from({ length: NEWEST_MINOR - OLDEST_MINOR + 1 }, (_, index) => OLDEST_MINOR + index);

const ofItsAge = (versions, minor) => ({ version: Object.entries<string>(versions).find(([upTo]) => minor <= Number(upTo))![1] });
const objectsOn = (minor, mesh) => withoutScripts(synth(showcase(new App(), 'app', new ClusterTarget({ kubernetesVersion: `1.${minor}`, mesh }))));

function changedBy(minor, mesh) {
  const base = objectsOn(minor, Mesh.none());
  return objectsOn(minor, mesh).map((object, index) => [base[index], object]).filter(([before, after]) => !isDeepStrictEqual(before, after));
}

const fieldsChangedBy = (minor, mesh) => changedBy(minor, mesh).map(([before, after]) => ({ [`${after.kind}/${after.metadata.name}`]: difference(before, after) }));

captureWarnings();

// The example app on each Kubernetes minor: whole with no mesh, the objects that Istio changes, and the fields that each other mesh does.
describe.each<[string, (minor: number) => object[]]>([
  ['no mesh', (minor) => objectsOn(minor, Mesh.none())],
  ['Istio', (minor) => changedBy(minor, Mesh.istio(ofItsAge(ISTIO, minor))).map(([, after]) => after)],
  ['Istio ambient', (minor) => fieldsChangedBy(minor, Mesh.istioAmbient())],
  ['Linkerd', (minor) => fieldsChangedBy(minor, Mesh.linkerd(ofItsAge(LINKERD, minor)))],
  ['Kuma', (minor) => fieldsChangedBy(minor, Mesh.kuma(ofItsAge(KUMA, minor)))],
  ['a custom mesh', (minor) => fieldsChangedBy(minor, CUSTOM)],
])('%s', (_mesh, outputOn) => {
  const texts = new Map<number, string>();
  const textOn = (minor) => texts.get(minor) ?? texts.set(minor, Yaml.stringify(...outputOn(minor))).get(minor);

  // Each distinct output is stored once, under the first minor that gives it.
  test.each(MINORS)('on 1.%d', (minor) => {
    const first = MINORS.find((other) => textOn(other) === textOn(minor));
    expect(first === minor ? textOn(minor) : `as on 1.${first}`).toMatchSnapshot();
  });
});
