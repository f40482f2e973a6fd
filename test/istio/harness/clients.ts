import assert from 'node:assert/strict';
import { IstioTrial } from './trial';
import * as api from '../../cluster/harness/api';
import { LoadResult, lost, replacePods, summary } from '../../cluster/harness/load';
import { until } from '../../cluster/harness/wait';
import { rawContainer } from '../../cluster/scenarios/containers';

const LEAST_REQUESTS = 2000;
const REQUESTS_A_SECOND = 80;

/** Traefik's time is that of a log line, which the runtime reads a moment after the signal. */
const MARGIN_MILLIS = 500;

/** One stream of POSTs, which `stand-ins/app/load.go` sends and never retries. */
export interface Lane {
  readonly from: 'meshed' | 'unmeshed';
  readonly protocol: 'new' | 'keep-alive' | 'http2';
  readonly url: string;
  /** Sends three a second, on top of the others' share of the load. */
  readonly slow?: boolean;
}

export interface LaneResult extends Lane, LoadResult {
  readonly name: string;
  /** How many answers named each mTLS identity. The empty one is plain text. */
  readonly callers: Record<string, number>;
  /** By pod, when the last connection to it closed. */
  readonly closed: Record<string, number>;
}

export interface Rollout extends LoadResult {
  readonly lanes: LaneResult[];
  readonly oldPods: string[];
}

/** A lane for each protocol. HTTP/2 may have a port of its own. */
export function everyProtocol(from: Lane['from'], url: string, http2Url = url): Lane[] {
  return [{ from, protocol: 'new', url }, { from, protocol: 'keep-alive', url }, { from, protocol: 'http2', url: http2Url }];
}

/** Replaces every pod of a Deployment under load from client pods, from before the update until the old pods are gone. */
export async function rollWithClients(t: IstioTrial, deployment: api.Manifest, lanes: Lane[]): Promise<Rollout> {
  const fast = lanes.filter(({ slow }) => !slow).length;
  const share = { millis: Math.round(1000 * fast / REQUESTS_A_SECOND), atLeast: Math.ceil(LEAST_REQUESTS / fast) };
  const named = lanes.map(lane => ({ ...lane, name: `${lane.from} ${lane.protocol} ${lane.url}`, ...lane.slow ? { millis: 333 } : share }));
  const clients = [...new Set(lanes.map(({ from }) => from))];
  await t.deploy(clients.map(client => clientJob(t, client, [`load=${JSON.stringify(named.filter(({ from }) => from === client))}`])));

  const gates = await Promise.all(clients.map(client => until(`the ${client} client's first answers`, () => {
    assert.deepEqual(t.journal.details(`${client} unreachable`), []);
    return t.journal.all(`${client} gate`)[0];
  })));
  const oldPods = await replacePods(t, deployment);
  gates.forEach(gate => t.journal.release(gate));

  const reports = (await Promise.all(clients.map(client => t.happened(`${client} result`)))).flatMap(({ detail }) => detail);
  const results: LaneResult[] = named.map(lane => ({ ...lane, ...reports.find(({ name }) => name === lane.name) }));
  const sent = results.reduce((sum, lane) => sum + lane.sent, 0);
  assert.ok(sent >= LEAST_REQUESTS, `only ${sent} requests`);
  const failures = results.flatMap(lane => Object.entries(lane.failures).map(([error, count]) => [`${lane.name}: ${error}`, count]));
  return { sent, failures: Object.fromEntries(failures), lanes: results, oldPods };
}

export function assertNoneLost(rollout: Rollout): string {
  assert.equal(lost(rollout), 0, summary(rollout));
  return summary(rollout);
}

export function assertSomeLost(rollout: Rollout): string {
  assert.ok(lost(rollout) > 0, summary(rollout));
  return counts(rollout);
}

export function counts(rollout: Rollout): string {
  return `${lost(rollout)} of ${rollout.sent} requests failed`;
}

/**
 * Asserts whether each lane still had a connection to an old pod when its server stopped. A lane that did loses a request
 * only if it sends one just as the server closes, which is too rare to wait for.
 *
 * @param stop the journal entry at which the server closes what is left, as in `app stop` for its SIGTERM.
 * @param lanes those whose connections end in the old pods, rather than in the client's own proxy.
 */
export function assertConnections(t: IstioTrial, state: 'open at' | 'closed before', stop: string, { oldPods }: Rollout, lanes: LaneResult[]): void {
  const stops = t.journal.all(stop).filter(({ pod }) => oldPods.includes(pod));
  assert.equal(stops.length, oldPods.length, `an old pod has no "${stop}"`);
  assert.ok(lanes.length > 0);
  for (const { name, closed } of lanes) {
    const leads = stops.filter(({ pod }) => pod in closed).map(({ pod, at }) => at - closed[pod]);
    assert.ok(leads.length > 0, `${name} never had a connection to an old pod`);
    const lead = Math.min(...leads);
    const when = `${Math.abs(lead).toFixed()} ms ${lead > 0 ? 'before' : 'after'} "${stop}"`;
    assert.equal(lead < MARGIN_MILLIS ? 'open at' : 'closed before', state, `${name} left the old pods ${when}`);
  }
}

/** Has a client of each kind call a URL for a few seconds. Gives `ok` or the error for each call. */
export async function callRepeatedly(t: IstioTrial, url: string): Promise<Record<Lane['from'], string[]>> {
  const steps = Array(6).fill([`call=${url}`, 'sleep=500ms']).flat();
  const answersTo = async (client: Lane['from']) => {
    await t.deploy([clientJob(t, client, steps)]);
    await t.happened(`${client} exit`);
    return [...t.journal.all(`${client} call-ok`).map(() => 'ok'), ...t.journal.details(`${client} call-failed`)];
  };
  const [meshed, unmeshed] = await Promise.all([answersTo('meshed'), answersTo('unmeshed')]);
  return { meshed, unmeshed };
}

/** Not a bare pod, which the API server would check against the restricted level after injection. */
function clientJob(t: IstioTrial, name: Lane['from'], steps: string[]): api.Manifest {
  const metadata = { labels: { 'sidecar.istio.io/inject': String(name === 'meshed') }, annotations: { 'sidecar.istio.io/nativeSidecar': 'true' } };
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: `${t.name}-${name}`, namespace: t.name },
    spec: { backoffLimit: 0, template: { metadata, spec: { restartPolicy: 'Never', containers: [rawContainer(name, steps)] } } },
  };
}
