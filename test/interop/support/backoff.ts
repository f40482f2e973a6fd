import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';
import { BackoffConfiguredAgent, BackoffConfiguredAgentProps } from '../../../src';
import { chartFor, NATIVE_NO_MESH, podOf } from '../../support/synth';

/** The synthesized pod of an agent. */
export function agentPod(props: BackoffConfiguredAgentProps) {
  return podOf(new BackoffConfiguredAgent(chartFor(NATIVE_NO_MESH), 'Agent', { containers: [{ image: 'example/agent' }], ...props }));
}

/** The variables that the pod's app gets, less those that only a kubelet can fill in. */
export function environmentOf(pod): Record<string, string> {
  return Object.fromEntries(pod.spec.containers[0].env.filter(({ valueFrom }) => !valueFrom).map(({ name, value }) => [name, value]));
}

export function tooManyRequests(retryAfter?: number) {
  return (response: ServerResponse) => response.writeHead(429, retryAfter === undefined ? {} : { 'Retry-After': retryAfter }).end();
}

/** A server on the loopback address that notes when each request arrives, in seconds. */
export async function startServer(answer: (response: ServerResponse) => unknown) {
  const arrivals: number[] = [];
  const server = createServer({ keepAliveTimeout: 0 }, (_request, response) => {
    arrivals.push(performance.now() / 1000);
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { arrivals, port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}

/** Loads the client-go program with these variables and no others. It sends nothing until `run()`, which gives its output. */
export async function loadClient(program: string, env: Record<string, string>, args: string[], timeoutSeconds: number) {
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'], timeout: timeoutSeconds * 1000 });
  let output = '';
  child.stdout.on('data', (chunk) => output += chunk);
  const closed = once(child, 'close');
  await Promise.race([once(child.stdout, 'data'), closed]);
  return {
    run: async () => {
      child.stdin.end();
      const [code, signal] = await closed;
      if (code !== 0) throw new Error(`The client ended with ${signal ?? code}.`);
      return output;
    },
  };
}
