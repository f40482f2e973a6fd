import { checkDocument, indexOf } from '../../engine/check';
import { fix, Fixed, planWorkload } from '../../engine/fix';
import { Report, toReports } from '../../engine/report';
import { notice } from '../../findings/notices';
import { attempt } from '../../kubernetes/attempt';
import { InputError } from '../../kubernetes/input-error';
import { ManifestIndex } from '../../manifest-index/manifest-index';
import { Intent } from '../../plan/intent';
import { Plan } from '../../plan/plan';
import { groupBy } from '../input/group-by';
import { groupsOf, inInputOrder } from '../input/groups';
import { incompleteness } from '../input/incomplete';
import { Manifest } from '../input/manifest';
import { Input } from '../input/manifests';
import { commonReports, dependsOnPlaceholder, Placeholders, Reading } from '../input/placeholders';
import { isSame } from '../yaml/align';

// The engine over a whole input: each object among its own neighbours, under each reading of its placeholders.

export interface Result extends Pick<Fixed<Manifest>, 'object' | 'reports'> {
  readonly manifest: Manifest;
}

export interface Description {
  readonly manifest: Manifest;
  /** The text of each of the workload's plans, or why it has none. */
  readonly texts: string[] | InputError;
}

/** Undefined leaves the workload alone. */
type IntentFor = (manifest: Manifest) => Intent | undefined;

/** Every finding, `INFO` included. */
export function checkAll(input: Input): Report<Manifest>[] {
  const { owners } = input;
  const reports = groupsOf(input).flatMap(({ cluster: { injectedByDefault }, members, copies, neighbours }) => {
    const readings = indexedReadings([...members, ...neighbours]);
    return [...members, ...copies.filter((copy) => owners.isLivePod(copy))].flatMap((manifest) =>
      commonReports(readings.map(({ of, index }) => checkDocument(of(manifest), index, { injectedByDefault })))
        .map((report) => ({ ...report, document: manifest })));
  });
  return owners.reportOnce(inInputOrder(input, reports, ({ document }) => document));
}

/** One result for each object but those that a controller has made from another. */
export function fixAll(input: Input, intentFor: IntentFor): Result[] {
  const results = groupsOf(input).flatMap(({ cluster: { injectedByDefault }, members, neighbours }) => {
    const all = [...members, ...neighbours];
    const placeholders = new Placeholders(all);
    const run = (refusals: readonly (InputError | undefined)[]): Fixed<Manifest>[][] => placeholders.readings.map(({ of }) => {
      const documents = all.map(of);
      const own = new Set(documents.filter((_, at) => at < members.length && !refusals[at]));
      return fix(documents, { injectedByDefault, intentFor: (manifest) => own.has(manifest) ? intentFor(manifest) : undefined });
    });
    const incomplete = members.map((manifest) => manifest.target.kinds.of(manifest.object) && intentFor(manifest) && incompleteness(manifest));
    const trial = run(incomplete);
    const refusals = members.map((manifest, at) => {
      const object = placeholders.restore(manifest, trial[0][at].object);
      const agree = placeholders.readings.length === 1 ||
        placeholders.readings.every(({ fill }, reading) => isSame(fill(object), fill(trial[reading][at].object)));
      return agree ? incomplete[at] : dependsOnPlaceholder(manifest);
    });
    const runs = refusals.every((refusal, at) => refusal === incomplete[at]) ? trial : run(refusals);

    return members.map((manifest, at) => {
      const refusal = refusals[at];
      const notices = refusal
        ? [notice('workload-left-unchanged', refusal.field!, `The ${manifest.object.kind} is left as it is. ${refusal.problem}`, refusal.fix)]
        : [];
      const reports = [...toReports(manifest, notices), ...commonReports(runs.map((fixed) => fixed[at].reports))];
      const object = placeholders.restore(manifest, runs[0][at].object);
      return { manifest, object, reports: reports.map((report) => ({ ...report, document: manifest })) };
    });
  });
  return inInputOrder(input, results, ({ manifest }) => manifest);
}

export function describeAll(input: Input, intentFor: IntentFor, describe: (plan: Plan) => string): Description[] {
  const results = groupsOf(input).flatMap(({ members, neighbours }) => {
    const readings = indexedReadings([...members, ...neighbours]);
    // Of the Pods of one controller, the first stands for all.
    return [...groupBy(members, (manifest) => [input.owners.familyOf(manifest) ?? manifest]).values()].flatMap(([manifest]) => {
      const intent = manifest.target.kinds.of(manifest.object) && intentFor(manifest);
      if (!intent) return [];
      const texts = incompleteness(manifest) ?? attempt(() => {
        const [first, ...others] = readings.map(({ of, index }) => planWorkload(of(manifest), intent, index).map(describe));
        if (!others.every((other) => isSame(other, first))) throw dependsOnPlaceholder(manifest);
        return first;
      });
      return { manifest, texts };
    });
  });
  return inInputOrder(input, results, ({ manifest }) => manifest);
}

function indexedReadings(manifests: readonly Manifest[]): (Reading & { index: ManifestIndex })[] {
  return new Placeholders(manifests).readings.map((reading) => ({ ...reading, index: indexOf(manifests.map(reading.of)) }));
}
