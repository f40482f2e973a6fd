import { createServer } from 'node:http';
import { startJournal } from './journal';
import { startWebhook } from '../injectors/webhook';
import { NODE_IP } from '../rig/rig';

/** A server outside every pod. A meshed pod reaches it only through its proxy. */
export const UPSTREAM = `http://${NODE_IP}:8000/`;

/** Starts what pods and the API server call in this process. */
export async function startServices(): Promise<void> {
  startJournal();
  createServer((_, response) => response.end('ok')).listen({ host: NODE_IP, port: 8000, backlog: 4096 });
  await startWebhook();
}
