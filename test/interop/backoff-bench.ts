import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { delimiter, join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { Duration } from 'cdk8s';
import { agentPod, environmentOf, loadClient, startServer, tooManyRequests } from './support/backoff';
import { goProgram } from './support/tools';

// A fleet of client-go processes starts at once against a server that answers every request with 429 and Retry-After: 1.
// Usage: backoff-bench.ts [--clients 200] [--seconds 120] [--jitter 30]

const { values } = parseArgs({
  options: {
    clients: { type: 'string', default: '200' },
    seconds: { type: 'string', default: '120' },
    jitter: { type: 'string', default: '30' },
    // Given only by the script to itself, once it is in its own network namespace.
    program: { type: 'string' },
  },
});

function wholeNumber(name: 'clients' | 'seconds' | 'jitter', most: number): number {
  const value = Number(values[name]);
  if (!Number.isInteger(value) || value < 1 || value > most) throw new Error(`--${name} must be a whole number from 1 to ${most}.`);
  return value;
}

const clients = wholeNumber('clients', 1000);
const seconds = wholeNumber('seconds', 3600);
const jitter = wholeNumber('jitter', 3600);

function restartInNamespace(): never {
  const unshare = ['--map-root-user', '--net'];
  if (spawnSync('unshare', [...unshare, 'ip', 'link', 'set', 'lo', 'up']).status !== 0) {
    throw new Error('The benchmark runs in a network namespace of its own. It needs Linux with user namespaces, unshare and ip.');
  }
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1), '--program', goProgram('backoff-client')];
  process.exit(spawnSync('unshare', [...unshare, ...self], { stdio: 'inherit' }).status ?? 1);
}

/** Runs the pod's own jitter script, if it has one, on the system's sh. */
async function runJitter(pod, path: string): Promise<void> {
  const container = pod.spec.initContainers?.find(({ name }) => name === 'lifecycle-jitter');
  if (!container) return;
  // The kubelet turns $$ into $.
  const [shell, ...args] = container.command.map((word: string) => word.split('$$').join('$'));
  await promisify(execFile)(shell, args, { env: { PATH: path } });
}

/** When each request of the first `seconds` arrived, counted from the fleet's start. */
async function measure(program: string, pod, path: string): Promise<number[]> {
  const server = await startServer(tooManyRequests(1));
  const args = [`-port=${server.port}`, `-for=${seconds}s`];
  const fleet = await Promise.all(Array.from({ length: clients }, () => loadClient(program, environmentOf(pod), args, seconds + jitter + 120)));
  const start = performance.now() / 1000;
  await Promise.all(fleet.map(async (client) => {
    await runJitter(pod, path);
    await client.run();
  }));
  server.close();
  return server.arrivals.map((time) => time - start).filter((time) => time < seconds);
}

/** The most requests in any window of one second. */
function peak(times: number[]): number {
  let first = 0;
  return times.reduce((most, time, last) => {
    while (times[first] <= time - 1) first++;
    return Math.max(most, last - first + 1);
  }, 0);
}

async function main(program: string): Promise<void> {
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  // The jitter script calls BusyBox's usleep, which most systems lack.
  const shims = mkdtempSync(join(tmpdir(), 'backoff-bench-'));
  writeFileSync(join(shims, 'usleep'), '#!/bin/sh\nexec sleep "$1e-6"\n', { mode: 0o755 });
  const scenarios = {
    Off: { backoff: { enabled: false } },
    On: {},
    [`On, with ${jitter} s of jitter`]: { startJitter: Duration.seconds(jitter) },
  };

  console.log(`${clients} clients for ${seconds} s, on ${cpus().length} cores of ${cpus()[0].model} with ${Math.round(totalmem() / 2 ** 30)} GiB\n`);
  console.log('| Backoff | Requests | Mean per second | Mean in the second half | Busiest second | Busiest in the second half |\n|---|--:|--:|--:|--:|--:|');
  try {
    for (const [name, props] of Object.entries(scenarios)) {
      const times = await measure(program, agentPod(props), `${shims}${delimiter}${process.env.PATH}`);
      const late = times.filter((time) => time >= seconds / 2);
      const means = [times.length / seconds, late.length / (seconds / 2)].map((mean) => mean.toFixed(1));
      console.log(`| ${[name, times.length, ...means, peak(times), peak(late)].join(' | ')} |`);
    }
  } finally {
    rmSync(shims, { recursive: true });
  }
  console.log(`\nLoad average over the last 5 minutes: ${loadavg()[1].toFixed(1)}`);
}

main(values.program ?? restartInNamespace()).catch((error) => {
  console.error(error);
  process.exit(1);
});
