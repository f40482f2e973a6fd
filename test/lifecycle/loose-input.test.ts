import * as cdk8s from 'cdk8s';
import * as plus from 'cdk8s-plus-27';
import * as constructs from 'constructs';
import * as library from '../../src';
import { captureWarnings, chartFor, LEGACY, manifest, NATIVE, synth, templateOf } from '../support/synth';

const { ApiObject, Duration } = cdk8s;
const { ClusterTarget, Hook, LifecycleChecks, Mesh, MeshAwareJob, PodLifecycle, Sidecar } = library;

const warnings = captureWarnings();

const s = Duration.seconds;
const add = (chart, name, kind = 'Deployment') => new ApiObject(chart, name, { ...manifest(kind), metadata: { name } });
const containers = [{ name: 'app', image: 'x', command: ['/app'] }];

/** Each case declares something from `input`, and returns what then changes that input. */
test.each(Object.entries({
  'apply()': (chart) => {
    const options = { selector: { name: 'web' }, preStopDelay: s(1), proxy: { excludeOutboundPorts: [1] }, sidecars: [] as any[] };
    PodLifecycle.apply(chart, options);
    return () => {
      options.selector.name = 'other';
      options.preStopDelay = s(2);
      options.proxy.excludeOutboundPorts.push(2);
      options.sidecars.push(Sidecar.fromName('none'));
    };
  },
  'a construct': (chart) => {
    const props = { containers, shutdownTimeout: s(1), parallelism: 1 };
    new MeshAwareJob(chart, 'Job', props);
    return () => Object.assign(props, { shutdownTimeout: s(2), parallelism: -1 });
  },
  'a hook and a backoff': (chart) => {
    const [command, http, backoff] = [['/one'], { port: 1 }, { maxDelay: s(9) }];
    const [web] = PodLifecycle.apply(chart).lifecycles;
    web.addPreStop('app', Hook.exec(command));
    web.addPostStart('app', Hook.httpGet('/', http));
    web.addBackoff(backoff);
    return () => [command.push('two'), http.port++, backoff.maxDelay = s(8)];
  },
  'a sidecar': (chart) => {
    const [container, options] = [{ name: 'side', image: 'x', command: ['/one'], portNumber: 1 }, { shutdownTimeout: s(1) }];
    PodLifecycle.apply(chart, { sidecars: [Sidecar.fromContainer(container, options)] });
    return () => [container.command.push('two'), options.shutdownTimeout = s(2)];
  },
  'a target and its mesh': (chart) => {
    const [mesh, helperResources] = [{ version: '1.18' }, { cpu: { request: plus.Cpu.millis(1) } }];
    PodLifecycle.apply(chart, { target: new ClusterTarget({ ...LEGACY, mesh: Mesh.istio(mesh), helperResources }) });
    return () => [mesh.version = 'none', helperResources.cpu.request = plus.Cpu.millis(2)];
  },
  'the checks': (chart) => {
    const props = { injectedByDefault: false, rules: { 'app-starts-before-proxy': library.RuleLevel.ERROR } };
    new LifecycleChecks(chart, 'Checks', props);
    return () => props.injectedByDefault = true;
  },
}))('a later change of its input does not reach %s', (_, declare) => {
  const [changed, untouched] = [true, false].map((change) => {
    const chart = chartFor(LEGACY);
    add(chart, 'web');
    const changeInput = declare(chart);
    if (change) changeInput();
    return synth(chart);
  });
  expect(changed).toEqual(untouched);
});

test('a time that would overflow is an error', () => {
  const chart = chartFor(NATIVE);
  new MeshAwareJob(chart, 'Job', { containers, startupTimeout: s(1e10) });
  expect(() => synth(chart)).toThrow('shop/Job: startupTimeout is 10000000000 s, which would be ignored or rejected. Fix: Use a whole number of seconds from 1 to');
});

describe('two loaded copies of the package', () => {
  let other: typeof library;
  beforeAll(() => jest.isolateModules(() => {
    Object.entries({ cdk8s, constructs, 'cdk8s-plus-27': plus }).forEach(([name, peer]) => jest.doMock(name, () => peer));
    other = jest.requireActual('../../src');
  }));

  function build(one: typeof library, two: typeof library) {
    const chart = chartFor(undefined);
    new one.ClusterTarget({ kubernetesVersion: '1.25', mesh: two.Mesh.istio({ version: '1.28' }) }).attachTo(chart);
    const sidecar = (copy, name) => copy.Sidecar.fromContainer({ name, image: 'x', command: ['/x'], portNumber: name.length });
    new two.MeshAwareJob(chart, 'Job', { containers, sidecars: [sidecar(one, 'first')] });
    add(chart, 'web');
    one.PodLifecycle.apply(chart, { sidecars: [sidecar(two, 'second')] });
    two.PodLifecycle.applyDefaults(chart, { shutdownTimeout: s(9) });
    new two.LifecycleChecks(chart, 'Checks');
    return synth(chart);
  }

  test('give what one gives, and each warning once', () => {
    expect(other.PodLifecycle).not.toBe(PodLifecycle);
    const mixed = build(library, other);
    expect(warnings()).toEqual([expect.stringContaining('[unsupported-versions]')]);
    expect(mixed).toEqual(build(library, library));
  });

  test('name the construct in each other\'s errors', () => {
    const chart = chartFor(NATIVE);
    new MeshAwareJob(chart, 'Job', { containers, sidecars: [other.Sidecar.fromName('Bad Name')] });
    expect(() => synth(chart)).toThrow(/^shop\/Job: "Bad Name"/);
  });
});

test('an object\'s own toJson() has every call that was made after it was added, with no synth', () => {
  const chart = chartFor(NATIVE);
  const objects = [1, 2, 3].map((seconds) => {
    const object = add(chart, `web${seconds}`);
    PodLifecycle.apply(chart, { selector: { name: object.name }, preStopDelay: s(seconds) });
    return object;
  });
  expect(objects.map((object) => templateOf(object.toJson()).spec.containers[0].lifecycle.preStop.sleep.seconds)).toEqual([1, 2, 3]);
});
