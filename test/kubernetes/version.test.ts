import { Mesh } from '../../src';
import { applied, appliedPod, manifest } from '../support/synth';

const on = (kubernetesVersion) => ({ kubernetesVersion, mesh: Mesh.none() });

test.each(['1.29', 'v1.29.4', 'v1.29.4-eks-036c24b', '1.29.5-gke.1014001', 'v1.29.2+k3s1', '1.29+', ' 1.29\n', 'v1.29.0-rc.1'])('%j is 1.29', (version) => {
  expect(applied(on(version), manifest('Deployment'))).toEqual(applied(on('1.29'), manifest('Deployment')));
  expect(applied(on(version), manifest('Deployment'))).not.toEqual(applied(on('1.30'), manifest('Deployment')));
});

test.each(['', 'latest', '1', '2.0', '1.x', '1.29.x', '1,29', '1.29 1.30', 1.3, undefined])('%j is unreadable', (version) => {
  expect(() => applied(on(version), manifest('Job'))).toThrow(/^shop\/Web .*is not a Kubernetes version\. Fix: /);
});

test('a version below 1.23 is an error, and 1.3 is taken for a slip', () => {
  expect(() => applied(on('1.22'), manifest('Job'))).toThrow('1.22 is older than 1.23');
  expect(() => applied(on('1.3'), manifest('Job'))).toThrow('Did you mean "1.30"?');
});

test('a version beyond the feature table acts as the newest', () => {
  expect(appliedPod(on('1.45'), manifest('Deployment'))).toEqual(appliedPod(on('1.37'), manifest('Deployment')));
});
