import { readFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { MeshAwareJob } from '../../../src';
import { Variant } from '../harness/scenario';
import { startServices } from '../harness/services';
import { Trial } from '../harness/trial';
import { pause, until } from '../harness/wait';
import { findRelease, Release } from '../rig/versions';
import { container, rawContainer } from '../scenarios/containers';
import { plainJob, plainWrapperPod } from '../scenarios/plain';

const BUDGET = { addedMillis: 250, helperMebibytes: 5 };

interface Contender {
  readonly name: string;
  readonly mode: Variant['mode'];
  readonly hangs?: boolean;
  readonly helper?: string;
  define(t: Trial): unknown;
}

interface Sample {
  readonly start: number;
  readonly stop?: number;
  readonly helperMemory?: number;
}

const ourJob = (t: Trial) => new MeshAwareJob(t.chart, 'job', { containers: [container('app', ['gate'])] });

const CONTENDERS: Contender[] = [
  { name: "The mesh's hold alone", mode: 'legacy', hangs: true, define: t => plainJob(t, { containers: [rawContainer('app', ['gate'])] }) },
  { name: 'The hold and a plain wrapper', mode: 'legacy', define: t => plainJob(t, plainWrapperPod({ app: ['gate'] })) },
  { name: 'This library, legacy', mode: 'legacy', helper: 'lifecycle-watcher', define: ourJob },
  { name: 'This library, native', mode: 'native', define: ourJob },
];

/** `phase` runs from 0 to 1 over the rounds. Holds, probes and the kubelet all poll, so one fixed delay would favour somebody. */
async function measure(release: Release, contender: Contender, phase: number): Promise<Sample> {
  const t = new Trial(release, { mesh: 'istio', mode: contender.mode });
  t.injection.readyAfter = `${Math.round(1000 + 1000 * phase)}ms`;
  contender.define(t);
  await t.deploy();
  const gate = await t.happened('app gate');
  await t.podsReady(1);
  await pause(0.5 + phase);
  const helperMemory = contender.helper === undefined ? undefined : await workingSet(t, contender.helper);
  t.journal.release(gate);
  const appExit = await t.happened('app exit');
  const stop = contender.hangs ? undefined : (await t.happened('proxy exit')).at - appExit.at;
  if (contender.hangs) {
    await t.signal('istio-proxy', 'SIGKILL');
  }
  await t.jobOutcome();
  await t.deletePod();
  return { start: t.journal.first('app start').at - t.journal.first('proxy ready').at, stop, helperMemory };
}

/** In MiB, as the kubelet counts it: the container's usage less its inactive file cache. */
async function workingSet(t: Trial, name: string): Promise<number> {
  const id = await until(`the ID of ${name}`, async () => (await t.status(name))?.containerID);
  const [pod] = await t.pods();
  const cgroup = `/sys/fs/cgroup/memory/kubepods/burstable/pod${pod.metadata.uid}/${id.replace('containerd://', '')}`;
  const inactive = readFileSync(`${cgroup}/memory.stat`, 'utf8').match(/^total_inactive_file (\d+)/m)![1];
  return (Number(readFileSync(`${cgroup}/memory.usage_in_bytes`, 'utf8')) - Number(inactive)) / 2 ** 20;
}

function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

function spread(values: (number | undefined)[]): string {
  const known = values.filter(value => value !== undefined);
  return known.length === 0 ? 'never' : `${median(known).toFixed(0)} ms (${Math.min(...known).toFixed(0)} to ${Math.max(...known).toFixed(0)})`;
}

async function main(release: Release, rounds: number): Promise<boolean> {
  await startServices();
  const samples: Sample[][] = CONTENDERS.map(() => []);
  const loads: number[] = [];
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < CONTENDERS.length; turn++) {
      const index = (round + turn) % CONTENDERS.length;
      samples[index].push(await measure(release, CONTENDERS[index], round / rounds));
    }
    loads.push(loadavg()[0]);
    console.error(`round ${round + 1} of ${rounds}, load average ${loads[round].toFixed(1)}`);
  }

  console.log(`Kubernetes ${release.kubernetes}, Istio ${release.istio} stand-in, ${cpus().length} x ${cpus()[0].model}`);
  console.log(`Median (range) of ${rounds} rounds, at a median load average of ${median(loads).toFixed(1)}\n`);
  console.log('| Job | Proxy ready to app start | App exit to proxy exit |\n|---|---|---|');
  CONTENDERS.forEach(({ name }, i) => console.log(`| ${name} | ${spread(samples[i].map(s => s.start))} | ${spread(samples[i].map(s => s.stop))} |`));

  // The hold alone never stops the proxy, so at that end the whole time counts as added.
  const [hold, , ours] = samples;
  const addedStart = median(ours.map((sample, round) => sample.start - hold[round].start));
  const addedStop = median(ours.map(sample => sample.stop!));
  const memory = Math.max(...ours.map(sample => sample.helperMemory!));
  console.log(`\nLegacy mode adds ${addedStart.toFixed(0)} ms at the start and ${addedStop.toFixed(0)} ms at the end (budget: ${BUDGET.addedMillis} ms each).`);
  console.log(`The helper container's working set is at most ${memory.toFixed(1)} MiB (budget: ${BUDGET.helperMebibytes} MiB).`);
  return Math.max(addedStart, addedStop) <= BUDGET.addedMillis && memory < BUDGET.helperMebibytes;
}

main(findRelease(process.argv[2]), Number(process.argv[3])).then(withinBudget => process.exit(withinBudget ? 0 : 1), error => {
  console.error(error);
  process.exit(1);
});
