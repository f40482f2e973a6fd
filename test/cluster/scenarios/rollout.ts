import assert from 'node:assert/strict';
import { ApiObject, Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { container, rawContainer } from './containers';
import { plainDeployment } from './plain';
import { MeshAwareDeployment } from '../../../src';
import { LoadResult, lost, rollUnderLoad, summary } from '../harness/load';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { UPSTREAM } from '../harness/services';
import { Trial } from '../harness/trial';

/** A well-behaved server: on TERM it stops accepting and finishes what it has. */
const SERVER = ['serve=8080', 'await-stop', 'drain'];

// The slowest request outlasts Istio's default drain of 5 s, and needs the proxy at its very end.
const QUERIES = [...Array(14).fill(''), ...Array(4).fill(`call=${UPSTREAM}`), 'sleep=1s', `sleep=7s&call=${UPSTREAM}`];

async function roll(t: Trial): Promise<LoadResult> {
  await t.deploy();
  await t.podsReady(2);
  const { clusterIP } = (await t.read('Service')).spec;
  const result = await rollUnderLoad(t, await t.read('Deployment'), QUERIES.map(query => `http://${clusterIP}:8080/?${query}`));
  assert.equal(t.journal.all('app stop').length, 2);
  return result;
}

export const ROLLOUT: Scenario[] = [
  {
    name: 'rollout: a rolling update under load loses no request',
    variants: [...bothModes('istio', 'linkerd'), ...legacy('none')],
    underLoad: true,
    async run(t) {
      const readiness = kplus.Probe.fromHttpGet('/', { periodSeconds: Duration.seconds(1), timeoutSeconds: Duration.seconds(5) });
      new MeshAwareDeployment(t.chart, 'web', {
        replicas: 2,
        // A legacy proxy waits this out, and the default of 30 s would only lengthen the run.
        shutdownTimeout: Duration.seconds(10),
        containers: [container('app', SERVER, { portNumber: 8080, readiness })],
      }).exposeViaService();
      const result = await roll(t);
      assert.equal(lost(result), 0, summary(result));
      return summary(result);
    },
  },
  {
    name: 'rollout: control: with no preStop and the default drain, requests fail',
    variants: legacy('istio', 'linkerd'),
    underLoad: true,
    async run(t) {
      const readinessProbe = { httpGet: { path: '/', port: 8080 }, periodSeconds: 1, timeoutSeconds: 5 };
      plainDeployment(t, 'web', 2, { containers: [rawContainer('app', SERVER, { readinessProbe })] });
      new ApiObject(t.chart, 'service', { apiVersion: 'v1', kind: 'Service', spec: { selector: { app: 'web' }, ports: [{ port: 8080 }] } });
      const result = await roll(t);
      assert.ok(lost(result) > 0, summary(result));
      return summary(result);
    },
  },
];
