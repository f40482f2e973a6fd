import assert from 'node:assert/strict';
import { IncomingHttpHeaders, request as plainRequest } from 'node:http';
import { request as secureRequest, RequestOptions } from 'node:https';
import { Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { LaneResult, Rollout } from './clients';
import { IstioTrial } from './trial';
import { IngressController, IngressControllerWithMesh, IngressControllerWithMeshProps } from '../../../src';
import * as api from '../../cluster/harness/api';
import { IMAGES } from '../../cluster/rig/images';

/** A real Traefik that watches the trial's namespace. */
export function traefik(t: IstioTrial, id: string, props: Partial<IngressControllerWithMeshProps>): IngressControllerWithMesh {
  return new IngressControllerWithMesh(t.chart, id, {
    controller: IngressController.traefik({
      image: IMAGES.traefik,
      // At this level it logs its SIGTERM.
      args: ['--log.level=INFO'],
      resources: { cpu: { request: kplus.Cpu.millis(20) } },
    }),
    watchedNamespaces: [t.name],
    shutdownTimeout: Duration.seconds(10),
    ...props,
  });
}

/** The controller's name in mTLS. */
export function identityOf(t: IstioTrial, edge: IngressControllerWithMesh): string {
  return `spiffe://cluster.local/ns/${t.name}/sa/${edge.serviceAccount.name}`;
}

/** On the HTTP port, a meshed client's connection ends in its own proxy. */
export function heldByTraefik({ lanes }: Rollout): LaneResult[] {
  return lanes.filter(({ from, protocol, url }) => protocol !== 'new' && (from === 'unmeshed' || url.startsWith('https')));
}

export function find(objects: api.Manifest[], { kind, name }: { kind: string; name: string }): api.Manifest {
  return objects.find(object => object.kind === kind && object.metadata.name === name)!;
}

/** Makes a TLS Secret for one host, and gives its certificate. */
export async function addCertificate(t: IstioTrial, name: string, host: string): Promise<string> {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', '-'];
  const { ok, stdout, stderr } = await api.execute('openssl', ['req', '-x509', ...key, '-subj', `/CN=${host}`, '-addext', `subjectAltName=DNS:${host}`]);
  assert.ok(ok, stderr);
  const [tlsKey, tlsCert] = stdout.split(/(?=-----BEGIN CERTIFICATE)/);
  new kplus.TlsSecret(t.chart, name, { metadata: { name }, tlsCert, tlsKey });
  return tlsCert;
}

export interface Answer {
  /** Or the network error. */
  readonly status: number | string;
  readonly headers: IncomingHttpHeaders;
}

/** One GET from outside the mesh, for a host name. Over HTTPS it trusts only `ca`. */
export function ask(url: string, host: string, ca?: string): Promise<Answer> {
  const options: RequestOptions = { agent: false, headers: { host }, servername: host, ca, signal: AbortSignal.timeout(20_000) };
  return new Promise(resolve => {
    const fail = (error: NodeJS.ErrnoException) => resolve({ status: error.code ?? error.message, headers: {} });
    (url.startsWith('https') ? secureRequest : plainRequest)(url, options, response => {
      response.on('error', fail).on('end', () => resolve({ status: response.statusCode!, headers: response.headers })).resume();
    }).on('error', fail).end();
  });
}
