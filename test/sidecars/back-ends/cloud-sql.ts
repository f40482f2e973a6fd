import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { TLS } from '../../cluster/harness/api';
import { NODE_IP } from '../../cluster/rig/rig';
import { ADMIN_API_PORT } from '../rig/images';

// A mock of the Cloud SQL Admin API and of an instance. Behind the instance's TLS is an HTTP server, which the test app can call.

/** The Auth Proxy listens on Postgres' port once the Admin API has told it the engine. */
export const DATABASE = 'http://127.0.0.1:5432/';

const REGION = 'region';
const delays = new Map<string, () => Promise<unknown>>();

/** Gives a new instance's connection name. Each request for its settings waits for `delay`, and with it the Auth Proxy's start. */
export function addInstance(name: string, delay: () => Promise<unknown>): string {
  delays.set(name, delay);
  return `project:${REGION}:${name}`;
}

export function startCloudSql(): void {
  const certificate = { cert: TLS.cert.toString() };
  const settings = {
    region: REGION,
    backendType: 'SECOND_GEN',
    databaseVersion: 'POSTGRES_17',
    ipAddresses: [{ type: 'PRIMARY', ipAddress: NODE_IP }],
    // The name that the Auth Proxy looks for in the instance's certificate.
    dnsName: NODE_IP,
    serverCaCert: certificate,
  };
  createServer(async (request, response) => {
    const [, instance, call] = /\/instances\/([\w-]+)[/:](connectSettings|generateEphemeralCert)/.exec(request.url!) ?? [];
    const delay = delays.get(instance);
    if (!delay) {
      response.writeHead(404).end();
    } else if (call === 'connectSettings') {
      await delay().catch(() => {});
      response.end(JSON.stringify(settings));
    } else {
      // The instance asks for no client certificate, so any will do.
      response.end(JSON.stringify({ ephemeralCert: certificate }));
    }
  }).listen(ADMIN_API_PORT, NODE_IP);
  createTlsServer(TLS, (_, response) => response.end('ok')).listen({ host: NODE_IP, port: 3307, backlog: 4096 });
}
