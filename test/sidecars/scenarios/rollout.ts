import assert from 'node:assert/strict';
import { ApiObject, Duration } from 'cdk8s';
import { Probe } from 'cdk8s-plus-27';
import { MeshAwareDeployment, MeshAwareDeploymentProps } from '../../../src';
import type { Manifest } from '../../cluster/harness/api';
import { LoadResult, lost, rollUnderLoad, summary } from '../../cluster/harness/load';
import { Trial } from '../../cluster/harness/trial';
import { container, rawContainer } from '../../cluster/scenarios/containers';
import { plainDeployment } from '../../cluster/scenarios/plain';

const SERVER = ['serve=8080', 'await-stop', 'drain'];

export interface Rollout {
  /** What the app calls on its sidecar. */
  readonly url: string;
  /** The path of the app's readiness probe. */
  readonly readiness?: string;
}

export async function assertRolloutLosesNothing(t: Trial, { url, readiness = '/' }: Rollout, props: MeshAwareDeploymentProps): Promise<string> {
  const probe = Probe.fromHttpGet(readiness, { periodSeconds: Duration.seconds(1), timeoutSeconds: Duration.seconds(5) });
  new MeshAwareDeployment(t.chart, 'web', {
    ...props,
    replicas: 1,
    // A legacy sidecar may wait this out, and the default of 30 s would only lengthen the run.
    shutdownTimeout: Duration.seconds(15),
    containers: [container('app', SERVER, { portNumber: 8080, readiness: probe })],
  }).exposeViaService();
  const result = await roll(t, url);
  assert.equal(lost(result), 0, summary(result));
  return summary(result);
}

/** The app answers 502 when its sidecar does not, which tells these failures from those of a missing delay. */
export async function assertPlainRolloutLosesSidecar(t: Trial, { url, readiness = '/' }: Rollout, pod: Manifest): Promise<string> {
  const app = rawContainer('app', SERVER, { readinessProbe: { httpGet: { path: readiness, port: 8080 }, periodSeconds: 1, timeoutSeconds: 5 } });
  plainDeployment(t, 'web', 1, { ...pod.spec, containers: [app, ...pod.spec?.containers ?? []] }, pod.metadata);
  new ApiObject(t.chart, 'service', { apiVersion: 'v1', kind: 'Service', spec: { selector: { app: 'web' }, ports: [{ port: 8080 }] } });
  const result = await roll(t, url);
  assert.ok(result.failures[502] > 0, summary(result));
  return summary(result);
}

async function roll(t: Trial, url: string): Promise<LoadResult> {
  // The slowest request needs the sidecar at its very end, well after the 5 s that Vault Agent waits by default.
  const queries = [...Array(4).fill(`call=${url}`), ...Array(25).fill(''), `sleep=10s&call=${url}`];
  await t.deploy();
  await t.podsReady(1);
  const { clusterIP } = (await t.read('Service')).spec;
  const result = await rollUnderLoad(t, await t.read('Deployment'), queries.map(query => `http://${clusterIP}:8080/?${query}`));
  assert.equal(t.journal.all('app stop').length, 1);
  return result;
}
