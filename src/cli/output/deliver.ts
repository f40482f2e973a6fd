import { patchOf } from './patch';
import { joinStream } from './stream';
import { writeFiles } from './write';
import { Source } from '../input/source';
import { hasColors, Terminal } from '../terminal';

/** Where changed manifests go: back into their files, or to standard output as a patch or whole. */
export type Destination = 'files' | 'patch' | 'stream';

/** @param texts of the sources that have changed. */
export function deliver(sources: readonly Source[], texts: ReadonlyMap<Source, string>, destination: Destination, { stdout }: Terminal): void {
  if (destination === 'files') writeFiles([...texts].map(([{ name }, text]) => ({ path: name, text })));
  else if (destination === 'patch') stdout.write([...texts].map(([source, text]) => patchOf(source, text, hasColors(stdout))).join(''));
  else stdout.write(joinStream(sources.map((source) => texts.get(source) ?? source.text)));
}
