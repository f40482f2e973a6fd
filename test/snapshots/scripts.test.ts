import { Duration } from 'cdk8s';
import { BackoffConfiguredAgent, Hook, Sidecar } from '../../src';
import { appliedPod, chartFor, containerOf, LEGACY, manifest, podOf } from '../support/synth';

// A changed script changes the pod template, and so rolls users' pods on upgrade.

test('the scripts of a Job that needs them all', () => {
  const sidecars = [Sidecar.fromContainer({ name: 'db', image: 'db', command: ['/db'], portNumber: 1 })];
  const pod = appliedPod(LEGACY, manifest('Job'), { sidecars }, (lifecycle) => lifecycle.addPreStop('db', Hook.httpPost('/')));
  expect(containerOf(pod, 'lifecycle-tools').command.join('\n')).toMatchSnapshot();
});

test('the scripts that run inline', () => {
  const props = { containers: [{ image: 'x' }], inMesh: true, waitForApiServer: true, startJitter: Duration.seconds(1) };
  const pod = podOf(new BackoffConfiguredAgent(chartFor(LEGACY), 'Agent', props));
  expect(['lifecycle-jitter', 'lifecycle-api-wait'].map((name) => containerOf(pod, name).command[2]).join('\n')).toMatchSnapshot();
});
