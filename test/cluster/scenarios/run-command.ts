import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { parseAllDocuments, stringify } from 'yaml';
import { run } from '../../../src/cli/program';
import { Manifest } from '../harness/api';
import { Trial } from '../harness/trial';

/** Pipes manifests through the command line, for the trial's cluster, and gives those that it prints. */
export async function throughCommand(t: Trial, args: string[], input: string | Manifest[]): Promise<Manifest[]> {
  const { mesh } = t.variant;
  const target = ['--kubernetes', t.release.kubernetes, '--mesh', mesh === 'none' ? mesh : `${mesh}@${t.release[mesh]}`];
  const text = typeof input === 'string' ? input : input.map(object => stringify(object, { aliasDuplicateObjects: false })).join('---\n');
  let [output, report] = ['', ''];
  const status = await run([args[0], ...target, ...args.slice(1)], {
    stdin: Readable.from([Buffer.from(text)]),
    stdout: { write: (more) => output += more },
    stderr: { write: (more) => report += more },
    version: '0.0.0',
  });
  assert.equal(status, 0, report);
  return parseAllDocuments(output).map(document => document.toJS());
}
