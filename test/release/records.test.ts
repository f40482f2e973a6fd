import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { containersIn, describeEach, HELPERS, stepsOf, TOOLS, workloadsIn } from './support';
import { cli, findings, useScratchFolder } from '../cli/support';
import { templateOf } from '../support/synth';

useScratchFolder();

const read = (name) => readFileSync(join(__dirname, name), 'utf8');
const objectsIn = (text) => parseAllDocuments(text).map((document) => document.toJS());
const RECORD = 'cdk8s-lifecycle/generated';
const STORED = Object.entries<any[]>(parse(read('records.yaml'), { maxAliasCount: -1 }));

/** The commands and hooks that the user wrote, without our wrappers, sleeps and gates. */
function usersPart(workload) {
  const own = containersIn(workload).filter(({ name }) => !HELPERS.includes(name));
  return Object.fromEntries(own.map(({ name, command, args = [], lifecycle }) => [name, {
    command: command?.[0].startsWith(TOOLS) ? command.slice(command.indexOf('--') + 1) : command,
    args: args.filter((arg) => !/^--(health-check|http-|quitquitquit|exit-zero)/.test(arg)),
    hooks: [lifecycle?.postStart, lifecycle?.preStop].map((handler) => stepsOf(handler).filter(([program]) => !program.startsWith(TOOLS))),
  }]));
}

const optionsOf = ({ metadata }) => JSON.parse(metadata.annotations[RECORD]).options;

test('the stored output is as it was released', () => {
  // If this fails, restore the file from git. Users' copies of such manifests do not change either.
  expect(createHash('sha256').update(read('records.yaml')).digest('hex')).toBe('d6badd6d8b0188c2e98b0dd232a2819191ce8fc77086c2e73719d70a2534481d');
});

describe.each(STORED)('on %s', (target, stored) => {
  const [kubernetes, mesh] = target.split(' ');
  const flags = ['--kubernetes', kubernetes, '--mesh', mesh];
  const text = stored.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n');

  test('each workload has a record of format 2, and no error', async () => {
    expect(workloadsIn(stored).map(({ metadata }) => JSON.parse(metadata.annotations[RECORD]).format)).toEqual([2, 2, 2]);
    expect((await findings(flags, text)).filter(({ severity }) => severity === 'ERROR')).toEqual([]);
  });

  test('fixed again with no config, it keeps the users\' hooks, commands and options', async () => {
    const { stdout, stderr } = await cli(['fix', ...flags], text);
    const again = objectsIn(stdout);
    expect(stderr).not.toContain('workload-left-unchanged');
    expect(describeEach(again, usersPart)).toEqual(describeEach(objectsIn(read('manifests.yaml')), usersPart));
    expect(describeEach(again, optionsOf)).toMatchObject(describeEach(stored, optionsOf));
    const gracePeriodOf = (workload) => templateOf(workload).spec.terminationGracePeriodSeconds;
    expect(describeEach(again, gracePeriodOf)).toEqual(describeEach(stored, gracePeriodOf));
    expect((await cli(['fix', ...flags], stdout)).stdout).toBe(stdout);
  });
});
