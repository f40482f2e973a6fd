import { Scenario, Variant } from './scenario';
import { Trial } from './trial';
import { minor, Release } from '../rig/versions';

/** Pods spend most of their time waiting, so even two cores carry several at once. */
const AT_ONCE = { quiet: 10, underLoad: 5 };

interface Case {
  readonly title: string;
  readonly scenario: Scenario;
  readonly variant: Variant;
}

/** Runs the cases whose title matches, prints a line for each, and tells whether all passed. */
export async function runScenarios(release: Release, scenarios: Scenario[], filter: RegExp): Promise<boolean> {
  const cases: Case[] = scenarios
    .filter(scenario => scenario.appliesTo?.(release) ?? true)
    .flatMap(scenario => scenario.variants.map(variant => ({ title: `${scenario.name} [${variant.mesh}, ${variant.mode}]`, scenario, variant })))
    .filter(({ title, variant }) => filter.test(title) && (variant.mode === 'legacy' || minor(release.kubernetes) >= 29));
  if (cases.length === 0) {
    throw new Error(`No scenario for Kubernetes ${release.kubernetes} matches ${filter}.`);
  }

  let failed = 0;
  const runAll = (queue: Case[], atOnce: number) => Promise.all(Array.from({ length: atOnce }, async () => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      if (!await runCase(release, next)) {
        failed++;
      }
    }
  }));
  await runAll(cases.filter(({ scenario }) => !scenario.underLoad), AT_ONCE.quiet);
  await runAll(cases.filter(({ scenario }) => scenario.underLoad), AT_ONCE.underLoad);

  console.log(`${cases.length - failed} passed, ${failed} failed`);
  return failed === 0;
}

async function runCase(release: Release, { title, scenario, variant }: Case): Promise<boolean> {
  const started = Date.now();
  const report = (verdict: string, note: string) => console.log(`${verdict} ${title} (${Math.round((Date.now() - started) / 1000)} s)${note}`);
  const trial = new Trial(release, variant);
  try {
    const note = await scenario.run(trial);
    report('ok  ', note ? `: ${note}` : '');
    return true;
  } catch (error) {
    report('FAIL', `\n${(error as Error).stack}\n${await trial.diagnosis().catch(String)}`.replace(/\n/g, '\n       '));
    return false;
  } finally {
    await trial.cleanUp();
  }
}
