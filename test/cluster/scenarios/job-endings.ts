import assert from 'node:assert/strict';
import * as kplus from 'cdk8s-plus-27';
import { CALL, container, NEED } from './containers';
import { plainJob, plainWrapperPod } from './plain';
import { MeshAwareJob } from '../../../src';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';
import { pause } from '../harness/wait';

const STOPPABLE = [NEED, 'await-stop', NEED, 'exit=7'];

async function deployJob(t: Trial, apps: Record<string, string[]>) {
  new MeshAwareJob(t.chart, 'job', { backoffLimit: 0, containers: Object.entries(apps).map(([name, steps]) => container(name, steps)) });
  await t.deploy();
}

async function deployWrapped(t: Trial, apps: Record<string, string[]>) {
  plainJob(t, plainWrapperPod(apps));
  await t.deploy();
}

async function signalOnceRunning(t: Trial, signal: string) {
  await t.happened('app call-ok');
  await t.signal('app', `SIG${signal}`);
}

async function assertFailsWith(t: Trial, exitCode: number) {
  assert.equal(await t.jobOutcome(), 'Failed');
  assert.equal((await t.ended('app')).exitCode, exitCode);
  t.journal.assertOrder('app call-ok', 'proxy stop');
}

export const JOB_ENDINGS: Scenario[] = [
  {
    name: 'ending: exit 42',
    variants: bothModes('istio', 'linkerd'),
    async run(t) {
      await deployJob(t, { app: [NEED, 'exit=42'] });
      await assertFailsWith(t, 42);
    },
  },
  {
    name: 'ending: an OOM kill',
    variants: bothModes('istio'),
    async run(t) {
      await deployJob(t, { app: [NEED, 'exhaust-memory'] });
      await assertFailsWith(t, 137);
    },
  },
  {
    name: 'ending: SIGKILL',
    variants: bothModes('istio'),
    async run(t) {
      await deployJob(t, { app: STOPPABLE });
      await signalOnceRunning(t, 'KILL');
      await assertFailsWith(t, 137);
    },
  },
  {
    name: 'ending: control: after SIGKILL the plain wrapper leaves the Job hanging',
    variants: legacy('istio'),
    async run(t) {
      await deployWrapped(t, { app: STOPPABLE });
      await signalOnceRunning(t, 'KILL');
      await t.assertHangs();
    },
  },
  ...['TERM', 'QUIT', 'INT'].map((signal): Scenario => ({
    name: `ending: ${signal} reaches the app, which still has the network`,
    variants: bothModes('istio'),
    async run(t) {
      await deployJob(t, { app: STOPPABLE });
      await signalOnceRunning(t, signal);
      await assertFailsWith(t, 7);
      assert.deepEqual(t.journal.details('app stop'), [signal]);
      t.journal.assertOrder('app exit', 'proxy stop');
    },
  })),
  ...['TERM', 'QUIT'].map((signal): Scenario => ({
    name: `ending: control: the plain wrapper swallows ${signal}`,
    variants: legacy('istio'),
    async run(t) {
      await deployWrapped(t, { app: STOPPABLE });
      await signalOnceRunning(t, signal);
      await pause(5);
      t.journal.assertNever('app stop');
    },
  })),
  {
    name: 'ending: a second app container that ends later keeps the network',
    variants: bothModes('istio'),
    async run(t) {
      await deployJob(t, { app: [NEED], second: ['gate', NEED] });
      await t.ended('app');
      await pause(3); // time for a wrong stop to happen
      t.journal.release(await t.happened('second gate'));
      assert.equal(await t.jobOutcome(), 'Complete');
      t.journal.assertOrder('app exit', 'second call-ok', 'second exit', 'proxy stop');
    },
  },
  {
    name: 'ending: control: the plain wrapper cuts off a second app container',
    variants: legacy('istio'),
    async run(t) {
      await deployWrapped(t, { app: [NEED], second: ['gate', NEED] });
      await t.ended('istio-proxy');
      t.journal.release(await t.happened('second gate'));
      assert.equal(await t.jobOutcome(), 'Failed');
      t.journal.assertOrder('proxy exit', 'second call-failed');
    },
  },
  {
    name: 'ending: an OnFailure retry has the network',
    variants: bothModes('istio', 'linkerd'),
    async run(t) {
      const state = kplus.Volume.fromEmptyDir(t.chart, 'state', 'state');
      new MeshAwareJob(t.chart, 'job', {
        restartPolicy: kplus.RestartPolicy.ON_FAILURE,
        containers: [container('app', ['fail-once=/state/tried', 'sleep=2s', NEED], { volumeMounts: [{ volume: state, path: '/state' }] })],
      });
      await t.deploy();
      assert.equal(await t.jobOutcome(), 'Complete');
      assert.deepEqual(t.journal.details('app exit'), [1, 0]);
      t.journal.assertOrder('app call-ok', 'proxy stop');
    },
  },
  {
    name: 'ending: control: under the plain wrapper an OnFailure retry has no network',
    variants: legacy('istio'),
    async run(t) {
      const pod = plainWrapperPod({ app: ['fail-once=/tools/tried', 'gate', CALL] });
      plainJob(t, { ...pod, restartPolicy: 'OnFailure' });
      await t.deploy();
      await t.ended('istio-proxy');
      t.journal.release(await t.happened('app gate'));
      assert.match((await t.happened('app call-failed')).detail, /connection refused/);
    },
  },
];
