import assert from 'node:assert/strict';
import { ApiObject } from 'cdk8s';
import { rawContainer } from './containers';
import { plainDeployment } from './plain';
import { PodLifecycle, Sidecar } from '../../../src';
import { Manifest } from '../harness/api';
import { attempt } from '../harness/load';
import { Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';
import { pause, until } from '../harness/wait';
import { minor } from '../rig/versions';

// What depends on a sidecar's being under `containers`. Each control moves the sidecar by hand, as the library must not.

interface Place {
  readonly what: string;
  readonly appliesTo: Scenario['appliesTo'];
  port(isMoved: boolean): Manifest;
  url(t: Trial, port: Manifest): Promise<string>;
}

const PLACES: Place[] = [
  {
    what: 'named Service port',
    appliesTo: release => minor(release.kubernetes) < 33,
    port: () => ({ name: 'front', containerPort: 8081 }),
    url: async t => `http://${(await t.read('Service')).spec.clusterIP}/`,
  },
  {
    what: 'host port',
    appliesTo: () => true,
    port: isMoved => ({ name: 'front', containerPort: 8081, hostPort: isMoved ? 18082 : 18081 }),
    url: async (t, { hostPort }) => `http://${(await t.pods())[0].status.hostIP}:${hostPort}/`,
  },
];

export const PLACE = PLACES.flatMap(({ what, appliesTo, port: portOf, url: urlOf }) => [false, true].map((isMoved): Scenario => ({
  name: `places: ${isMoved ? `control: the ${what} of a native sidecar does not answer` : `a sidecar's ${what} still answers after the policy`}`,
  variants: [{ mesh: 'none', mode: 'native' }],
  appliesTo,
  async run(t) {
    const port = portOf(isMoved);
    const front = rawContainer('front', ['serve=8081', 'await-stop'], { ports: [port], readinessProbe: { tcpSocket: { port: 8081 }, periodSeconds: 1 } });
    const app = rawContainer('app', ['await-stop']);
    plainDeployment(t, 'web', 1, isMoved ? { containers: [app], initContainers: [{ ...front, restartPolicy: 'Always' }] } : { containers: [app, front] });
    new ApiObject(t.chart, 'service', { apiVersion: 'v1', kind: 'Service', spec: { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'front' }] } });
    if (!isMoved) PodLifecycle.applyDefaults(t.chart, { sidecars: [Sidecar.fromName('front')] });
    await t.allow('privileged');
    await t.deploy();
    await t.podsReady(1);
    const url = await urlOf(t, port);
    if (isMoved) {
      await pause(5);
      assert.notEqual(await attempt(url), 200);
    } else {
      await until(`${url} to answer`, async () => await attempt(url) === 200);
    }
  },
})));
