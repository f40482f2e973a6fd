import assert from 'node:assert/strict';
import * as kplus from 'cdk8s-plus-27';
import { webDeployment } from './server';
import * as api from '../../cluster/harness/api';
import { bothModes, legacy } from '../../cluster/harness/scenario';
import { assertConnections, assertNoneLost, callRepeatedly, counts, everyProtocol, Lane, Rollout, rollWithClients } from '../harness/clients';
import { find, heldByTraefik, identityOf, traefik } from '../harness/edge';
import { IstioScenario, IstioTrial } from '../harness/trial';

interface Edge {
  readonly deployment: api.Manifest;
  readonly address: string;
  /** The controller's name in mTLS. */
  readonly identity: string;
}

/** A real Traefik that routes to a STRICT backend. `edit` may change its pod template first. */
async function deployEdge(t: IstioTrial, replicas: number, edit: (template: api.Manifest) => void = () => {}): Promise<Edge> {
  const edge = traefik(t, 'edge', { replicas });
  const backend = new kplus.Service(t.chart, 'backend', { selector: webDeployment(t), ports: [{ name: 'http', port: 8080 }] });
  const ingress = new kplus.Ingress(t.chart, 'route', { className: edge.className });
  ingress.addRule('/', kplus.IngressBackend.fromService(backend));
  edge.routeThroughMesh(backend, ingress);

  const objects: api.Manifest[] = t.chart.toJson();
  const deployment = find(objects, edge.deployment);
  edit(deployment.spec.template);
  await t.deploy(objects);
  await t.podsReady(replicas + 1);
  await t.assertMode();
  return { deployment, address: await t.clusterIp(edge.service), identity: identityOf(t, edge) };
}

function roll(t: IstioTrial, { deployment, address }: Edge): Promise<Rollout> {
  const [web, websecure] = [`http://${address}/`, `https://${address}/`];
  const lanes: Lane[] = [
    ...everyProtocol('unmeshed', web, websecure),
    { from: 'unmeshed', protocol: 'keep-alive', url: websecure },
    { from: 'unmeshed', protocol: 'new', url: `${web}?sleep=7s`, slow: true },
    ...everyProtocol('meshed', web, websecure),
  ];
  return rollWithClients(t, deployment, lanes);
}

export const TRAEFIK: IstioScenario[] = [
  {
    name: 'traefik: meshed and unmeshed clients reach a STRICT backend through it, and lose no request when it rolls',
    variants: bothModes('istio'),
    underLoad: true,
    async run(t) {
      const edge = await deployEdge(t, 2);
      const rollout = await roll(t, edge);
      assertConnections(t, 'closed before', 'traefik stop', rollout, heldByTraefik(rollout));
      rollout.lanes.forEach(({ callers }) => assert.deepEqual(Object.keys(callers), [edge.identity]));
      return assertNoneLost(rollout);
    },
  },
  {
    name: 'traefik: control: with no keepAliveMaxTime, connections to both entry points are still open at SIGTERM',
    variants: legacy('istio'),
    underLoad: true,
    async run(t) {
      const rollout = await roll(t, await deployEdge(t, 2, ({ spec }) => {
        const container = spec.containers.find(({ name }: api.Manifest) => name === 'traefik');
        container.args = container.args.filter((flag: string) => !flag.includes('keepAliveMaxTime'));
      }));
      assertConnections(t, 'open at', 'traefik stop', rollout, heldByTraefik(rollout));
      return counts(rollout);
    },
  },
  {
    name: 'traefik: control: without the tlsMode label, only an unmeshed client reaches it',
    variants: bothModes('istio'),
    async run(t) {
      const { address } = await deployEdge(t, 1, ({ metadata }) => delete metadata.labels['security.istio.io/tlsMode']);
      const answers = await callRepeatedly(t, `http://${address}/`);
      assert.ok(answers.unmeshed.includes('ok'), String(answers.unmeshed));
      assert.deepEqual(new Set(answers.meshed), new Set(['status 503']));
    },
  },
];
