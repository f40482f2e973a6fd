import assert from 'node:assert/strict';
import { ApiObject, Duration } from 'cdk8s';
import { WEB, webDeployment } from './server';
import { PodLifecycle } from '../../../src';
import { bothModes, legacy } from '../../cluster/harness/scenario';
import { until } from '../../cluster/harness/wait';
import { plainDeployment } from '../../cluster/scenarios/plain';
import { assertConnections, assertNoneLost, assertSomeLost, everyProtocol, Rollout, rollWithClients } from '../harness/clients';
import { IstioScenario, IstioTrial } from '../harness/trial';

const GATEWAY_LABELS = { app: 'gateway' };

/** A gateway as Istio's chart has it: one container, which the injector fills in. It routes to a STRICT backend. */
function gateway(t: IstioTrial): { deployment: ApiObject; service: ApiObject } {
  const securityContext = {
    runAsNonRoot: true,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  // The API server takes "auto" for a latest tag, and would have it pulled.
  const proxy = { name: 'istio-proxy', image: 'auto', imagePullPolicy: 'Never', ports: [{ containerPort: 8080 }], securityContext };
  const metadata = { labels: { 'sidecar.istio.io/inject': 'true', 'trial': t.name }, annotations: { 'inject.istio.io/templates': 'gateway' } };
  const deployment = plainDeployment(t, 'gateway', 2, { containers: [proxy] }, metadata);

  webDeployment(t);
  const backend = t.service('backend', WEB, { http: 8080 });
  const apiVersion = 'networking.istio.io/v1';
  const { name } = new ApiObject(t.chart, 'listener', {
    apiVersion,
    kind: 'Gateway',
    // Istio looks for a Gateway's pods in every namespace.
    spec: { selector: { ...GATEWAY_LABELS, trial: t.name }, servers: [{ hosts: ['./*'], port: { name: 'http', number: 8080, protocol: 'HTTP' } }] },
  });
  new ApiObject(t.chart, 'route', {
    apiVersion,
    kind: 'VirtualService',
    spec: {
      hosts: ['*'],
      gateways: [name],
      // The clients count their connections by this header, and those end in the gateway.
      http: [{ route: [{ destination: { host: backend.name } }], headers: { response: { set: { 'reached-pod': '%HOSTNAME%' } } } }],
    },
  });
  return { deployment, service: t.service('service', GATEWAY_LABELS, { http: 8080 }) };
}

async function roll(t: IstioTrial, { deployment, service }: ReturnType<typeof gateway>): Promise<Rollout> {
  await t.deploy();
  await t.podsReady(3);
  const url = `http://${await t.clusterIp(service)}:8080/`;
  return rollWithClients(t, deployment.toJson(), [
    ...everyProtocol('unmeshed', url),
    // It outlasts Istio's default drain of 5 s.
    { from: 'unmeshed', protocol: 'new', url: `${url}?sleep=9s`, slow: true },
  ]);
}

export const GATEWAY: IstioScenario[] = [
  {
    name: 'gateway: after apply(), rolling an Istio gateway loses no request',
    variants: bothModes('istio'),
    underLoad: true,
    async run(t) {
      const objects = gateway(t);
      PodLifecycle.apply(objects.deployment, { shutdownTimeout: Duration.seconds(10) });
      t.assertNotReported('no-pre-stop-delay');
      const rollout = await roll(t, objects);
      rollout.lanes.forEach(({ callers }) => assert.deepEqual(Object.keys(callers), [`spiffe://cluster.local/ns/${t.name}/sa/default`]));
      // A gateway moves its clients on after SIGTERM, while it drains.
      await until('both old proxies to exit', () => t.journal.all('proxy exit').filter(({ pod }) => rollout.oldPods.includes(pod)).length === 2);
      assertConnections(t, 'closed before', 'proxy exit', rollout, rollout.lanes.filter(({ protocol }) => protocol !== 'new'));
      return assertNoneLost(rollout);
    },
  },
  {
    name: 'gateway: control: as its chart has it, requests fail',
    variants: legacy('istio'),
    underLoad: true,
    async run(t) {
      const objects = gateway(t);
      t.assertReported('no-pre-stop-delay');
      return assertSomeLost(await roll(t, objects));
    },
  },
];
