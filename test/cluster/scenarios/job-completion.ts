import assert from 'node:assert/strict';
import { Cron, Duration } from 'cdk8s';
import { container, NEED, rawContainer } from './containers';
import { meshMetadata, plainJob, plainWrapperPod } from './plain';
import { MeshAwareCronJob, MeshAwareJob } from '../../../src';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';
import { minor } from '../rig/versions';

async function assertCompletes(t: Trial) {
  await t.deploy();
  assert.equal(await t.jobOutcome(), 'Complete');
  t.journal.assertOrder('proxy ready', 'app start', 'app call-ok', 'app exit', 'proxy stop');
}

export const JOB_COMPLETION: Scenario[] = [
  {
    name: "job: a CronJob's Job completes",
    variants: bothModes('istio'),
    async run(t) {
      new MeshAwareCronJob(t.chart, 'cron', {
        schedule: Cron.everyMinute(),
        startingDeadline: Duration.minutes(1),
        backoffLimit: 0,
        containers: [container('app', [NEED])],
      });
      await assertCompletes(t);
    },
  },
  {
    name: 'job: a Job completes',
    variants: bothModes('istio', 'linkerd'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { backoffLimit: 0, containers: [container('app', [NEED])] });
      await assertCompletes(t);
    },
  },
  {
    name: 'job: control: with the hold and drain annotations alone, a Job hangs',
    variants: legacy('istio'),
    async run(t) {
      const metadata = meshMetadata(t);
      metadata.annotations['proxy.istio.io/config'] = JSON.stringify({
        holdApplicationUntilProxyStarts: true,
        terminationDrainDuration: '1s',
        proxyMetadata: { EXIT_ON_ZERO_ACTIVE_CONNECTIONS: 'true', MINIMUM_DRAIN_DURATION: '1s' },
      });
      plainJob(t, { containers: [rawContainer('app', [NEED])] }, metadata);
      await t.deploy();
      await t.assertHangs();
      t.journal.first('app call-ok');
    },
  },
  {
    name: 'job: control: a call to a shutdown endpoint that was not turned on leaves a Job hanging',
    variants: legacy('linkerd'),
    appliesTo: release => minor(release.linkerd) >= 16,
    async run(t) {
      plainJob(t, plainWrapperPod({ app: [NEED] }, 'http://127.0.0.1:4191/shutdown'));
      await t.deploy();
      await t.assertHangs();
      assert.match(await t.log('app'), /404/);
    },
  },
];
