import assert from 'node:assert/strict';
import { Duration } from 'cdk8s';
import { rawServer, WEB, webDeployment } from './server';
import { Hook } from '../../../src';
import { bothModes, legacy } from '../../cluster/harness/scenario';
import { plainDeployment } from '../../cluster/scenarios/plain';
import { BACKEND } from '../harness/backend';
import { assertConnections, assertNoneLost, assertSomeLost, counts, everyProtocol, Lane, Rollout, rollWithClients } from '../harness/clients';
import { IstioScenario, IstioTrial } from '../harness/trial';

/** Only the ports for clients outside the mesh take plain text. */
const OTHER_PORTS = [8081, 8082, 8083];
const PLAIN_TEXT = [8082, 8083];
const AS_HTTP = { 'http': 8080, 'http2': 8081, 'http-plain': 8082, 'http2-plain': 8083 };
const AS_TCP = { 'tcp-a': 8080, 'tcp-b': 8081, 'tcp-c': 8082, 'tcp-d': 8083 };

// It outlasts Istio's default drain of 5 s, and needs the proxy at its very end.
const SLOW = `?sleep=9s&call=${BACKEND}`;

async function roll(t: IstioTrial, ports: Record<string, number>): Promise<Rollout> {
  const service = t.service('service', WEB, ports);
  t.allowPlainText(WEB, PLAIN_TEXT);
  await t.deploy();
  await t.podsReady(2);
  await t.assertMode();
  const address = await t.clusterIp(service);
  const url = (port: number) => `http://${address}:${port}/`;
  const lanes: Lane[] = [
    ...everyProtocol('meshed', url(8080), url(8081)),
    ...everyProtocol('unmeshed', url(8082), url(8083)),
    { from: 'meshed', protocol: 'new', url: url(8080) + SLOW, slow: true },
    { from: 'unmeshed', protocol: 'new', url: url(8082) + SLOW, slow: true },
  ];
  return rollWithClients(t, await t.read('Deployment'), lanes);
}

function lasting({ lanes }: Rollout) {
  return lanes.filter(({ protocol }) => protocol !== 'new');
}

export const ROLLOUT: IstioScenario[] = [
  {
    name: 'rollout: on HTTP ports, no client loses a request',
    variants: bothModes('istio'),
    underLoad: true,
    async run(t) {
      webDeployment(t, { replicas: 2 }, OTHER_PORTS);
      const rollout = await roll(t, AS_HTTP);
      const note = assertNoneLost(rollout);
      assertConnections(t, 'closed before', 'app stop', rollout, lasting(rollout).filter(({ from }) => from === 'unmeshed'));
      for (const { from, callers } of rollout.lanes) {
        assert.deepEqual(Object.keys(callers), [from === 'meshed' ? `spiffe://cluster.local/ns/${t.name}/sa/default` : '']);
      }
      return note;
    },
  },
  {
    name: 'rollout: control: with no preStop and the default drain, requests fail',
    variants: legacy('istio'),
    underLoad: true,
    async run(t) {
      plainDeployment(t, 'web', 2, { containers: [rawServer({}, OTHER_PORTS)] });
      return assertSomeLost(await roll(t, AS_HTTP));
    },
  },
  {
    name: 'rollout: on TCP ports, a hook that has the app close its connections loses no request',
    variants: bothModes('istio'),
    underLoad: true,
    async run(t) {
      const web = webDeployment(t, { replicas: 2, shutdownTimeout: Duration.seconds(12) }, OTHER_PORTS);
      web.lifecycle.addPreStop('app', Hook.httpPost('/close-connections'));
      web.lifecycle.addPreStop('app', Hook.sleep(Duration.seconds(3)));
      const rollout = await roll(t, AS_TCP);
      assertConnections(t, 'closed before', 'app stop', rollout, lasting(rollout));
      return assertNoneLost(rollout);
    },
  },
  {
    name: 'rollout: control: on TCP ports with no such hook, connections are still open at SIGTERM',
    variants: bothModes('istio'),
    underLoad: true,
    async run(t) {
      webDeployment(t, { replicas: 2 }, OTHER_PORTS);
      const rollout = await roll(t, AS_TCP);
      assertConnections(t, 'open at', 'app stop', rollout, lasting(rollout));
      return counts(rollout);
    },
  },
];
