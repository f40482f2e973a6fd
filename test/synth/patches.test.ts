import { JsonPatch } from 'cdk8s';
import { Sidecar } from '../../src';
import { appliedPod, containerOf, LEGACY, manifest, names, NATIVE } from '../support/synth';

const sidecars = [Sidecar.fromContainer({ name: 'side', image: 'x', command: ['/side'], portNumber: 1 })];
const patched = (target, change) => appliedPod(target, manifest('Job'), { sidecars }, change);
const tty = JsonPatch.add('/tty', true);
const withTty = ({ spec }) => names([...spec.initContainers, ...spec.containers].filter((container) => container.tty));

test.each(['app', 'side'])('patchContainer finds %s wherever the mode has put it', (name) => {
  const pods = [LEGACY, NATIVE].map((target) => patched(target, (job) => job.patchContainer(name, tty)));
  expect(pods.map((pod) => pod.spec.containers[0].name)).toEqual(['side', 'app']);
  expect(pods.map(withTty)).toEqual([[name], [name]]);
});

test('a helper is patched on the targets that have it', () => {
  expect([LEGACY, NATIVE].map((target) => withTty(patched(target, (job) => job.patchContainer('lifecycle-watcher', tty))))).toEqual([['lifecycle-watcher'], []]);
});

test('it runs ahead of addJsonPatch, whichever was called first', () => {
  const pod = patched(NATIVE, (job) => {
    job.addJsonPatch(JsonPatch.replace('/spec/template/spec/containers/0/tty', false));
    job.patchContainer('app', tty);
  });
  expect(containerOf(pod, 'app').tty).toBe(false);
});

test('a wrong name or path is an error', () => {
  expect(() => patched(NATIVE, (job) => job.patchContainer('ap', tty))).toThrow(/^shop\/Web.*patchContainer\("ap"\) names no container. Fix: Use one of "side", "app"/);
  expect(() => patched(NATIVE, (job) => job.patchContainer('app', JsonPatch.remove('/spec/x')))).toThrow(/patchContainer\("app"\) does not apply.*Start its path at the container/);
});
