import assert from 'node:assert/strict';
import { Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { CALL, container, NEED, rawContainer } from './containers';
import { plainDeployment, plainJob } from './plain';
import { MeshAwareDeployment, MeshAwareJob, Sidecar } from '../../../src';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';

// "first" is the slower to start, so only a real wait puts it ahead of "second". Only "first" has a quit endpoint.
const FIRST = ['sleep=2s', 'serve=9001', 'await-stop'];
const SECOND = ['serve=9002', 'await-stop', 'exit=143'];
const USE_BOTH = ['call=http://127.0.0.1:9001/', 'call=http://127.0.0.1:9002/'];
const SLOW_TO_STOP = ['await-stop', 'sleep=2s', ...USE_BOTH];

function sidecars(): Sidecar[] {
  const readiness = kplus.Probe.fromHttpGet('/', { port: 9001, periodSeconds: Duration.seconds(1) });
  return [
    Sidecar.fromContainer(container('first', FIRST, { portNumber: 9001, readiness }), { quitEndpoint: { port: 9001, path: '/quit' } }),
    Sidecar.fromContainer(container('second', SECOND, { portNumber: 9002 })),
  ];
}

function assertSidecarsSurroundApp(t: Trial) {
  t.journal.assertOrder('first ready', 'second start', 'second ready', 'app start');
  t.journal.assertNever('app call-failed');
  t.journal.assertOrder('app call-ok', 'app exit', 'first stop');
  t.journal.assertOrder('app exit', 'second stop');
  if (t.variant.mesh !== 'none') {
    t.journal.assertOrder('proxy ready', 'first start');
    t.journal.assertOrder('app exit', 'proxy exit');
  }
}

export const SIDECARS: Scenario[] = [
  {
    name: 'sidecars: in a Job they start in order, outlive the app, and stop with or without a quit endpoint',
    variants: bothModes('none', 'istio'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { backoffLimit: 0, sidecars: sidecars(), containers: [container('app', [...USE_BOTH, NEED])] });
      await t.deploy();
      assert.equal(await t.jobOutcome(), 'Complete');
      assertSidecarsSurroundApp(t);
      assert.deepEqual(t.journal.details('first stop'), [t.variant.mode === 'legacy' ? 'quit' : 'TERM']);
      assert.deepEqual(t.journal.details('second stop'), ['TERM']);
    },
  },
  {
    name: 'sidecars: control: as plain containers they start late and keep a Job from ending',
    variants: legacy('none'),
    async run(t) {
      const first = rawContainer('first', ['gate', ...FIRST]);
      plainJob(t, { containers: [first, rawContainer('second', SECOND), rawContainer('app', USE_BOTH)] });
      await t.deploy();
      await t.happened('app call-failed');
      t.journal.release(await t.happened('first gate'));
      await t.happened('first ready');
      await t.assertHangs('first');
    },
  },
  {
    name: 'sidecars: in a Deployment they start in order and outlive the app',
    variants: bothModes('none', 'istio'),
    async run(t) {
      new MeshAwareDeployment(t.chart, 'web', {
        replicas: 1,
        preStopDelay: Duration.seconds(1),
        shutdownTimeout: Duration.seconds(10),
        sidecars: sidecars(),
        containers: [container('app', [...USE_BOTH, ...SLOW_TO_STOP, CALL])],
      });
      await t.deploy();
      await t.podsReady(1);
      await t.deletePod();
      assertSidecarsSurroundApp(t);
    },
  },
  {
    name: 'sidecars: control: as plain containers they stop before the app',
    variants: legacy('none'),
    async run(t) {
      const app = rawContainer('app', ['await-stop', 'gate', ...USE_BOTH]);
      plainDeployment(t, 'web', 1, { containers: [rawContainer('first', FIRST), rawContainer('second', SECOND), app] });
      await t.deploy();
      await Promise.all(['first ready', 'second ready', 'app start'].map(name => t.happened(name)));
      await t.cleanUp();
      await Promise.all(['first exit', 'second exit'].map(name => t.happened(name)));
      t.journal.release(await t.happened('app gate'));
      await t.happened('app call-failed');
    },
  },
  {
    name: 'sidecars: one that a webhook adds is awaited and stopped',
    variants: bothModes('none', 'istio'),
    async run(t) {
      t.injection.extraContainer = rawContainer('agent', FIRST);
      new MeshAwareJob(t.chart, 'job', {
        backoffLimit: 0,
        sidecars: [Sidecar.injected('agent', { quitEndpoint: { port: 9001, path: '/quit' }, readyEndpoint: { port: 9001, path: '/' } })],
        containers: [container('app', ['need=http://127.0.0.1:9001/', NEED])],
      });
      await t.deploy();
      assert.equal(await t.jobOutcome(), 'Complete');
      t.journal.assertOrder('agent ready', 'app start', 'app exit', 'agent stop');
    },
  },
  {
    name: 'sidecars: a pod deleted while it waits for one goes away',
    variants: bothModes('none'),
    async run(t) {
      new MeshAwareDeployment(t.chart, 'web', {
        replicas: 1,
        startupTimeout: Duration.seconds(10),
        preStopDelay: Duration.seconds(1),
        shutdownTimeout: Duration.seconds(3),
        sidecars: [Sidecar.fromContainer(container('stuck', ['await-stop'], { portNumber: 9001 }))],
        containers: [container('app', ['await-stop'])],
      });
      await t.deploy();
      await t.happened('stuck start');
      t.journal.assertNever('app start');
      await t.deletePod();
    },
  },
];
