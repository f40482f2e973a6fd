import { Duration } from 'cdk8s';
import { agentPod, environmentOf, loadClient, startServer, tooManyRequests } from './support/backoff';
import { goProgram } from './support/tools';
import { BackoffSchedule } from '../../src';

// A busy machine can only lengthen a wait, so each wait is checked from below. The few upper bounds are several times what is needed.

const SHORT = { maxDelay: Duration.seconds(4) };
const TIMER_ERROR = 0.02;

let program;
beforeAll(() => { program = goProgram('backoff-client'); });

/** One LIST by a client with the agent's synthesized environment. */
async function list(backoff, answer) {
  const server = await startServer(answer);
  try {
    const client = await loadClient(program, environmentOf(agentPod({ backoff })), [`-port=${server.port}`], 180);
    const output = await client.run();
    const waits = server.arrivals.slice(1).map((time, index) => time - server.arrivals[index]);
    return { output, requests: server.arrivals.length, waits, total: waits.reduce((sum, wait) => sum + wait, 0) };
  } finally {
    server.close();
  }
}

function scheduleOf(backoff) {
  return BackoffSchedule.of(backoff).waits.map((wait) => wait.toSeconds());
}

function expectAtLeast(waits, schedule) {
  expect(waits.map((wait, index) => Math.min(wait + TIMER_ERROR, schedule[index]))).toEqual(schedule);
}

test.concurrent('client-go follows the schedule, and without the variables retries each second', async () => {
  const [on, off] = await Promise.all([list(SHORT, tooManyRequests(1)), list({ enabled: false }, tooManyRequests(1))]);
  expect(scheduleOf(SHORT)).toEqual([1, 2, 4, 4, 4, 4, 4, 4, 4, 4]);
  expectAtLeast(on.waits, scheduleOf(SHORT));
  expect(on.output).toMatch(/too many requests/);
  // Without the cap, the last wait alone would be 512 s.
  expect(on.total).toBeLessThan(4 * BackoffSchedule.of(SHORT).total.toSeconds());

  expectAtLeast(off.waits, scheduleOf({ enabled: false }));
  expect(off.total).toBeLessThan(BackoffSchedule.of(SHORT).total.toSeconds());
});

test.concurrent('the first wait is the base delay, and a 503 counts too', async () => {
  const backoff = { ...SHORT, baseDelay: Duration.seconds(3) };
  const { waits } = await list(backoff, (response) => response.writeHead(503, { 'Retry-After': 1 }).end());
  expectAtLeast(waits, scheduleOf(backoff));
});

test.concurrent('a longer Retry-After replaces each shorter wait', async () => {
  const { waits } = await list(SHORT, tooManyRequests(3));
  expectAtLeast(waits, scheduleOf(SHORT).map((wait) => Math.max(wait, 3)));
});

test.concurrent('a 429 with no Retry-After is not retried', async () => {
  const { requests, output } = await list({}, tooManyRequests());
  expect(requests).toBe(1);
  expect(output).toMatch(/too many requests/);
});

test.concurrent('a reset connection is retried with no backoff', async () => {
  const { requests, total } = await list({ baseDelay: Duration.seconds(100) }, (response) => response.socket.resetAndDestroy());
  expect(requests).toBe(11);
  expect(total).toBeLessThan(100);
});
