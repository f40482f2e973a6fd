import { homedir } from 'node:os';
import { join } from 'node:path';
import { goBuild } from '../../../projenrc/go-build';
import { ROOT, run, runs } from '../../../projenrc/shell';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'cdk8s-lifecycle', 'interop');

/** The Helm on PATH, or else conda-forge's, installed on first use. */
export function helm(): string {
  const prefix = join(CACHE, 'helm');
  const installed = join(prefix, 'bin', 'helm');
  const found = ['helm', installed].find((program) => runs(program, 'version'));
  if (found) return found;
  if (!runs('micromamba', '--version')) {
    throw new Error('This test needs Helm. Put helm on PATH, or micromamba, with which the test installs it from conda-forge.');
  }
  run(ROOT, ['micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', 'kubernetes-helm']);
  return installed;
}

/** Builds a program of test/interop/go, and returns its path. */
export function goProgram(name: string): string {
  if (!runs('go', 'version')) throw new Error('This needs Go on PATH, at the version in test/interop/go/go.mod or newer.');
  const output = join(CACHE, 'bin', name);
  goBuild(join(__dirname, '..', 'go'), '-o', output, `./${name}`);
  return output;
}
