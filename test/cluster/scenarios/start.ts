import assert from 'node:assert/strict';
import { Duration } from 'cdk8s';
import { CALL, container, rawContainer } from './containers';
import { meshMetadata, plainDeployment } from './plain';
import { MeshAwareDeployment, MeshAwareJob } from '../../../src';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { IMAGES } from '../rig/images';

export const START: Scenario[] = [
  {
    name: 'start: with the proxy 5 s late, the first connection succeeds',
    variants: bothModes('istio', 'linkerd'),
    async run(t) {
      t.injection.readyAfter = '5s';
      new MeshAwareDeployment(t.chart, 'web', { replicas: 1, containers: [container('app', [CALL, 'gate', 'await-stop'])] });
      await t.deploy();
      t.journal.release(await t.happened('app gate'));
      t.journal.assertOrder('proxy ready', 'app start', 'app call-ok');
      // Neither mode may pass by being the other one.
      const [{ spec }] = await t.pods();
      const proxy = [...spec.initContainers, ...spec.containers].find(({ name }) => name === `${t.variant.mesh}-proxy`);
      assert.equal(proxy.restartPolicy, t.variant.mode === 'native' ? 'Always' : undefined);
    },
  },
  {
    name: 'start: control: with a postStart wait on the app, the first connection is refused',
    variants: legacy('istio'),
    async run(t) {
      t.injection.readyAfter = '5s';
      const script = 'for i in 1 2 3 4 5; do /wait/busybox wget -qO- http://127.0.0.1:15021/healthz/ready && break; /wait/busybox sleep 1; done';
      const wait = ['/wait/busybox', 'sh', '-c', script];
      const volumeMounts = [{ name: 'bin', mountPath: '/wait' }];
      plainDeployment(t, 'web', 1, {
        volumes: [{ name: 'bin', emptyDir: {} }],
        initContainers: [rawContainer('copy', [], { image: IMAGES.tools, command: ['cp', '/bin/busybox', '/wait/'], volumeMounts })],
        containers: [rawContainer('app', [CALL, 'await-stop'], { volumeMounts, lifecycle: { postStart: { exec: { command: wait } } } })],
      }, meshMetadata(t, false));
      await t.deploy();
      assert.match((await t.happened('app call-failed')).detail, /connection refused/);
    },
  },
  {
    name: 'start: a Job whose proxy never gets ready fails, and its app never runs',
    variants: legacy('istio', 'linkerd'),
    async run(t) {
      t.injection.readyAfter = '1h';
      t.injection.holdTimeout = '3s';
      new MeshAwareJob(t.chart, 'job', {
        backoffLimit: 0,
        startupTimeout: Duration.seconds(3),
        // The kubelet stops a proxy whose hold has failed, and waits out its drain.
        shutdownTimeout: Duration.seconds(3),
        containers: [container('app', [CALL])],
      });
      await t.deploy();
      assert.equal(await t.jobOutcome(), 'Failed');
      t.journal.first('proxy hold-timed-out');
      t.journal.assertNever('app start');
      assert.notEqual((await t.ended('app')).exitCode, 0);
    },
  },
];
