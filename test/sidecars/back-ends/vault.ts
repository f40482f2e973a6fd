import { randomUUID } from 'node:crypto';
import { createServer, IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import * as api from '../../cluster/harness/api';
import { record } from '../../cluster/harness/journal';
import { NODE_IP } from '../../cluster/rig/rig';

// A mock of a Vault server with one role and one secret. It journals `vault login` and `vault revoke` for the pod that asks.

export const VAULT_ADDRESS = `http://${NODE_IP}:8200`;
export const ROLE = 'app';
export const SECRET = { path: 'secret/db', password: 'rig-password' };

/** The pod that holds each token that is not revoked. */
const holders = new Map<string, string>();

export function startVault(): void {
  createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(error => [500, { errors: [String(error)] }] as const);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).listen({ host: NODE_IP, port: 8200, backlog: 4096 });
}

const DENIED: [number, object] = [403, { errors: ['permission denied'] }];

async function answer(request: IncomingMessage): Promise<[number, object]> {
  const path = request.url!.replace(/^\/v1\/|\?.*/g, '');
  if (path === 'auth/kubernetes/login') {
    return logIn(await json(request) as api.Manifest);
  }
  const token = String(request.headers['x-vault-token']);
  const pod = holders.get(token);
  if (!pod) {
    return DENIED;
  }
  switch (path) {
    case SECRET.path:
      return [200, { lease_duration: 3600, data: { password: SECRET.password } }];
    case 'auth/token/renew-self':
      return [200, lease(token)];
    case 'auth/token/revoke-self':
      holders.delete(token);
      record({ at: Date.now(), pod, source: 'vault', event: 'revoke', detail: null });
      return [200, {}];
    default:
      return [404, { errors: [] }];
  }
}

/** As Vault does, it has the API server judge the ServiceAccount's token. */
async function logIn({ role, jwt }: api.Manifest): Promise<[number, object]> {
  const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', spec: { token: jwt } };
  const { stdout } = await api.execute('kubectl', ['create', '--raw=/apis/authentication.k8s.io/v1/tokenreviews', '--filename=-'], JSON.stringify(review));
  const { authenticated, user } = JSON.parse(stdout).status;
  if (!authenticated || role !== ROLE) {
    return DENIED;
  }
  const [token, [pod]] = [randomUUID(), user.extra['authentication.kubernetes.io/pod-name']];
  holders.set(token, pod);
  record({ at: Date.now(), pod, source: 'vault', event: 'login', detail: null });
  return [200, lease(token)];
}

function lease(token: string): object {
  return { auth: { client_token: token, renewable: true, lease_duration: 3600 } };
}
