import { fixAll } from './run';
import { applyLevels } from '../../findings/levels';
import { InputError } from '../../kubernetes/input-error';
import { intentFor } from '../config/intent';
import { locateReport, tally } from '../formats/located';
import { extent, formatOmissions, omissionsOf, skippedNote } from '../formats/summary';
import { formatText } from '../formats/text';
import { groupBy } from '../input/group-by';
import { CommonFlags, readInput } from '../input/manifests';
import { replaceObjects } from '../input/replace';
import { Source } from '../input/source';
import { patchOf } from '../output/patch';
import { joinStream } from '../output/stream';
import { writeFiles } from '../output/write';
import { hasColors, Terminal } from '../terminal';
import { isSame } from '../yaml/align';

export interface ApplyFlags extends CommonFlags {
  readonly write?: boolean;
  readonly diff?: boolean;
}

/** @returns the exit code. What is left is for `check` to fail on: Helm and Kustomize would stop at anything but 0. */
export async function applyCommand(paths: readonly string[], flags: ApplyFlags, terminal: Terminal): Promise<number> {
  if (flags.write && (paths.length === 0 || paths.includes('-'))) {
    throw new InputError('--write cannot replace standard input.', 'Name files or folders, or leave --write out.');
  }
  const input = await readInput(paths, flags, terminal);
  const results = fixAll(input, (manifest) => intentFor(manifest, input.config));

  const changed = results.filter(({ manifest, object }) => !isSame(manifest.object, object));
  const replacements = groupBy(changed, ({ manifest }) => [manifest.source]);
  // Every text is made and read back before the first is written.
  const texts = new Map(input.sources.map((source) => [source, replaceObjects(source, replacements.get(source) ?? [])]));
  const edited = [...texts].filter(([source, text]) => text !== source.text);

  if (flags.write) writeFiles(edited.map(([{ name }, text]) => ({ path: name, text })));
  else if (flags.diff) terminal.stdout.write(edited.map(([source, text]) => patchOf(source, text, hasColors(terminal.stdout))).join(''));
  else terminal.stdout.write(joinStream([...texts.values()]));

  const written = new Map(flags.write ? edited.map(([source, text]) => [source, new Source(source.name, text)]) : []);
  const reports = input.owners.reportOnce(results.flatMap(({ object, reports: own }) => own.map((report) => ({ ...report, object }))));
  const left = applyLevels(reports, input.config.levels).map((report) => locateReport(report, report.object, written.get(report.document.source)));
  const summary = `${flags.diff ? 'Would change' : 'Changed'} ${changed.length} of ${extent(input)}. ${tally(left)} left.${skippedNote(input)}`;
  terminal.stderr.write(formatText(left, summary, hasColors(terminal.stderr)) + formatOmissions(omissionsOf(input)));
  return 0;
}
