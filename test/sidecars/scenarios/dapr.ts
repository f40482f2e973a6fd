import assert from 'node:assert/strict';
import { Duration } from 'cdk8s';
import { assertPlainRolloutLosesSidecar, assertRolloutLosesNothing } from './rollout';
import { MeshAwareDeployment, MeshAwareDeploymentProps, MeshAwareJob, Sidecar } from '../../../src';
import { bothModes, legacy, Scenario } from '../../cluster/harness/scenario';
import { container, rawContainer } from '../../cluster/scenarios/containers';
import { plainJob } from '../../cluster/scenarios/plain';
import { SidecarTrial } from '../trial';

const DAPRD = 'daprd';
const API = 'http://127.0.0.1:3500/v1.0/metadata';
const BY_HAND = { 'dapr.io/enabled': 'true', 'dapr.io/app-id': 'app' };

/** In native mode the pod asks for Dapr's own native sidecar. */
function withDapr(t: SidecarTrial, annotations = {}): Pick<MeshAwareDeploymentProps, 'sidecars' | 'podMetadata'> {
  const native = t.variant.mode === 'native' && { 'dapr.io/enable-native-sidecar': 'true' };
  return { sidecars: [Sidecar.dapr({ appId: 'app' })], podMetadata: { annotations: { ...native, ...annotations } } };
}

const SOCKET = { 'dapr.io/unix-domain-socket-path': '/tmp/dapr' };

/** Once deleted, it works on for some seconds, and then needs daprd. */
const SLOW_TO_STOP = ['await-stop', 'sleep=4s', `call=${API}`];

/** An app that closes its port on SIGTERM, and needs daprd 10 s later. The health check gives up on it after 2 to 3 s. */
function deployWithHealthCheck(t: SidecarTrial): Promise<void> {
  const check = { 'dapr.io/app-port': '8080', 'dapr.io/enable-app-health-check': 'true', 'dapr.io/app-health-probe-interval': '1' };
  new MeshAwareDeployment(t.chart, 'web', {
    ...withDapr(t, check),
    replicas: 1,
    preStopDelay: Duration.seconds(0),
    shutdownTimeout: Duration.seconds(20),
    containers: [container('app', ['serve=8080', 'await-stop', 'drain', 'sleep=10s', `call=${API}`])],
  });
  return t.deploy();
}

async function deleteOnceReady(t: SidecarTrial): Promise<void> {
  await t.podsReady(1);
  await t.happened('app start');
  await t.deletePod();
}

export const DAPR: Scenario<SidecarTrial>[] = [
  {
    name: 'Dapr: a Job waits for daprd, calls it, and completes',
    variants: bothModes('none'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { ...withDapr(t), backoffLimit: 0, containers: [container('app', [`need=${API}`])] });
      await t.deploy();
      await t.assertCompletesWith(DAPRD);
    },
  },
  {
    name: 'Dapr: control: a plain Job never ends',
    variants: legacy('none'),
    async run(t) {
      plainJob(t, { containers: [rawContainer('app', [])] }, { annotations: BY_HAND });
      await t.deploy();
      assert.equal((await t.ended('app')).exitCode, 0);
      await t.assertHangs(DAPRD);
    },
  },
  {
    name: 'Dapr: in a deleted Job\'s pod daprd outlives the app, and waits out its block unless it is native',
    variants: bothModes('none'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { ...withDapr(t), shutdownTimeout: Duration.seconds(30), containers: [container('app', SLOW_TO_STOP)] });
      await t.deploy();
      await deleteOnceReady(t);
      t.journal.first('app call-ok');
      const seconds = (Date.now() - t.journal.first('app stop').at) / 1000;
      assert.equal(seconds > 29, t.variant.mode === 'legacy', `the pod stayed for ${seconds} s`);
    },
  },
  {
    name: 'Dapr: control: in a plain Job\'s deleted pod, daprd stops first',
    variants: legacy('none'),
    async run(t) {
      plainJob(t, { containers: [rawContainer('app', SLOW_TO_STOP)] }, { annotations: BY_HAND });
      await t.deploy();
      await deleteOnceReady(t);
      t.journal.first('app call-failed');
    },
  },
  {
    name: 'Dapr: with a Unix socket a Job\'s app still starts, and only a native sidecar lets the Job end, as the warning says',
    variants: bothModes('none'),
    async run(t) {
      const steps = ['need=http://127.0.0.1:3501/v1.0/metadata', `call=${API}`];
      new MeshAwareJob(t.chart, 'job', { ...withDapr(t, SOCKET), backoffLimit: 0, containers: [container('app', steps)] });
      await t.deploy();
      assert.equal((await t.ended('app')).exitCode, 0);
      assert.match(t.journal.first('app call-failed').detail, /3500.*connection refused/);
      await (t.variant.mode === 'native' ? t.assertCompletesWith(DAPRD) : t.assertHangs(DAPRD));
    },
  },
  {
    name: 'Dapr: control: the app health check ends the block while the app still works, as the warning says',
    variants: legacy('none'),
    async run(t) {
      await deployWithHealthCheck(t);
      await deleteOnceReady(t);
      t.journal.first('app call-failed');
    },
  },
  {
    name: 'Dapr: as a native sidecar, which the warning advises, daprd outlives an app that fails its health check',
    variants: [{ mesh: 'none', mode: 'native' }],
    async run(t) {
      await deployWithHealthCheck(t);
      await deleteOnceReady(t);
      t.journal.first('app call-ok');
    },
  },
  {
    name: 'Dapr: a rolling update under load loses no request',
    variants: bothModes('none'),
    underLoad: true,
    run: t => assertRolloutLosesNothing(t, { url: API }, withDapr(t)),
  },
  {
    name: 'Dapr: control: in a plain rolling update, daprd stops under open requests',
    variants: legacy('none'),
    underLoad: true,
    run: t => assertPlainRolloutLosesSidecar(t, { url: API }, { metadata: { annotations: BY_HAND } }),
  },
];
