import { spawn, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { containerOf } from './synth';

// Runs the commands of a synthesized pod as local processes: a stand-in for the kubelet that needs no root.

const STAND_IN = join(__dirname, 'busybox-stand-in');

/** $BUSYBOX, else the one on PATH, else the stand-in. */
export const BUSYBOX = process.env.BUSYBOX ??
  (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, 'busybox')).find((path) => existsSync(path)) ?? STAND_IN;

export const IS_REAL = BUSYBOX !== STAND_IN;

export const SHELL_NAME = IS_REAL ? 'BusyBox' : 'a stand-in for BusyBox';

/** The kubelet's expansion of `command` and `args`. */
function expand(text, env) {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (match, name) => name === undefined ? '$' : env[name] ?? match);
}

const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 1000) throw new Error(`never became true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** Gives something that must not happen a chance to. */
export function settle() {
  return new Promise((resolve) => setTimeout(resolve, 500));
}

export class LocalPod {
  public readonly dir = mkdtempSync(join(tmpdir(), 'pod-'));

  constructor(private readonly pod, private readonly podEnv = {}) {
    cleanUps.push(() => rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 }));
    // As in a container, a program that becomes another user can still reach the tools.
    chmodSync(this.dir, 0o755);
    ['tools', 'state', 'bin'].forEach((folder) => mkdirSync(join(this.dir, folder)));
    // The tools image: nothing but BusyBox.
    for (const applet of ['sh', 'cp', 'chmod', 'tr', 'od', 'sleep', 'usleep']) {
      writeFileSync(join(this.dir, 'bin', applet), `#!/bin/sh\nexec ${BUSYBOX} ${applet} "$@"\n`, { mode: 0o755 });
    }
    const installer = containerOf(pod, 'lifecycle-tools');
    if (!installer) return;
    const [program, ...args] = this.commandOf(installer);
    const { status, stderr } = spawnSync(program, args, { env: this.envOf(installer), encoding: 'utf8' });
    if (status !== 0) throw new Error(`the tools were not installed: ${stderr}`);
  }

  /** `runtime` is a command that stands ahead of the container's, to set its rights. */
  public start(name, stdin = '', runtime: string[] = []) {
    const container = containerOf(this.pod, name);
    return this.spawn([...runtime, ...this.commandOf(container)], this.envOf(container), stdin);
  }

  /** The kubelet does not expand a hook's command. */
  public hook(name, phase) {
    const container = containerOf(this.pod, name);
    return this.spawn(container.lifecycle[phase].exec.command.map((word) => this.relocate(word)), this.envOf(container), '');
  }

  private relocate(word) {
    return word.replace(/ \/bin\/busybox /, ` ${BUSYBOX} `).replaceAll('/cdk8s-lifecycle/', `${this.dir}/`);
  }

  /** An app's image has no PATH, and its environment is the manifest's alone. */
  private envOf(container) {
    const own = Object.fromEntries((container.env ?? []).map(({ name, value }) => [name, value]));
    return { PATH: container.name.startsWith('lifecycle-') ? join(this.dir, 'bin') : '/nonexistent', ...this.podEnv, ...own };
  }

  private commandOf(container) {
    return [...container.command, ...container.args ?? []].map((word) => this.relocate(expand(word, this.envOf(container))));
  }

  private spawn([program, ...args]: string[], env, stdin) {
    const child = spawn(program, args, { env, cwd: this.dir, detached: true });
    // A container's other processes end with its first one.
    const killAll = () => {
      try {
        process.kill(-child.pid!, 'SIGKILL');
      } catch { /* all have ended */ }
    };
    const run = {
      pid: child.pid,
      stdout: '',
      stderr: '',
      code: undefined as number | string | undefined,
      signal: (signal) => child.kill(signal),
      killAll,
      exited: new Promise((resolve) => child.on('close', (code, signal) => resolve(run.code = code ?? signal!))),
    };
    child.on('exit', killAll);
    child.stdout.on('data', (data) => run.stdout += data);
    child.stderr.on('data', (data) => run.stderr += data);
    child.stdin.on('error', () => {}).end(stdin);
    cleanUps.unshift(() => run.code === undefined && (killAll(), run.exited));
    return run;
  }
}

/** An HTTP server on a free loopback port. `answer` gives the status, or nothing to leave the request hanging. */
export async function serve(answer = (_request, _response): number | undefined => 200, address = '127.0.0.1') {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const status = answer(request, response);
    if (status) response.writeHead(status).end();
  });
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  cleanUps.push(close);
  await new Promise<void>((resolve) => server.listen(0, address, resolve));
  return { port: (server.address() as AddressInfo).port, requests, server, close };
}

/** A command that runs JavaScript, written to come through the kubelet's expansion. */
export function node(script) {
  return [process.execPath, '-e', script.replaceAll('$', '$$$$'), '--'];
}
