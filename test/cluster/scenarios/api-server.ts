import assert from 'node:assert/strict';
import { Duration } from 'cdk8s';
import { container } from './containers';
import { deployDuringOutage } from './outage';
import { BackoffConfiguredAgent, MeshAwareDeployment, MeshAwareJob } from '../../../src';
import * as api from '../harness/api';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';
import { pause, until } from '../harness/wait';

async function assertAppWaitsOutOutage(t: Trial) {
  await deployDuringOutage(t, t.chart.toJson(), async () => {
    await t.happened(t.variant.mesh === 'none' ? 'outage exit' : 'proxy ready');
    await pause(8); // time for a wrong start to happen
    t.journal.assertNever('app start');
  });
  await t.happened('app start');
}

export const API_SERVER: Scenario[] = [
  {
    name: "api server: waitForApiServer holds a Deployment's app through an outage",
    variants: [...bothModes('istio'), ...legacy('none')],
    async run(t) {
      new MeshAwareDeployment(t.chart, 'web', { replicas: 1, waitForApiServer: true, containers: [container('app', ['await-stop'])] });
      await assertAppWaitsOutOutage(t);
    },
  },
  {
    name: "api server: waitForApiServer holds a Job's app through an outage",
    variants: legacy('istio'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { backoffLimit: 0, waitForApiServer: true, containers: [container('app', [])] });
      await assertAppWaitsOutOutage(t);
      assert.equal(await t.jobOutcome(), 'Complete');
    },
  },
  {
    name: 'api server: startJitter delays each agent by a time of its own',
    variants: legacy('none'),
    async run(t) {
      // The rig has one node, so three DaemonSets stand for one on three nodes.
      for (const id of ['a', 'b', 'c']) {
        new BackoffConfiguredAgent(t.chart, id, { startJitter: Duration.seconds(10), containers: [container('app', ['await-stop'])] });
      }
      await t.deploy();
      await t.podsReady(3);
      await until('three agents', () => t.journal.all('app start').length === 3);

      const delays: number[] = [];
      for (const pod of await t.pods()) {
        const log = await api.getText(`${api.objectPath(pod)}/log?container=lifecycle-jitter`);
        const delay = Number(log.match(/starting in (\d+) ms/)![1]);
        const began = Date.parse(pod.status.startTime);
        const start = t.journal.all('app start').find(entry => entry.pod === pod.metadata.name)!;
        assert.ok(delay < 10_000 && start.at >= began + delay, `started ${start.at - began} ms in, after drawing ${delay} ms`);
        delays.push(delay);
      }
      assert.ok(new Set(delays).size > 1, `all drew ${delays[0]} ms`);
      return `${delays.join(', ')} ms`;
    },
  },
];
