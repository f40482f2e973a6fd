import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'cdk8s-lifecycle', 'interop');

function runs(program: string, ...args: string[]): boolean {
  return spawnSync(program, args).status === 0;
}

function run(program: string, args: string[], cwd?: string): void {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
}

/** The Helm on PATH, or else conda-forge's, installed on first use. */
export function helm(): string {
  const prefix = join(CACHE, 'helm');
  const installed = join(prefix, 'bin', 'helm');
  const found = ['helm', installed].find((program) => runs(program, 'version'));
  if (found) return found;
  if (!runs('micromamba', '--version')) {
    throw new Error('This test needs Helm. Put helm on PATH, or micromamba, with which the test installs it from conda-forge.');
  }
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', 'kubernetes-helm']);
  return installed;
}

/** Builds a program of test/interop/go, and returns its path. */
export function goProgram(name: string): string {
  if (!runs('go', 'version')) throw new Error('This needs Go on PATH, at the version in test/interop/go/go.mod or newer.');
  const output = join(CACHE, 'bin', name);
  run('go', ['build', '-buildvcs=false', '-o', output, `./${name}`], join(__dirname, '..', 'go'));
  return output;
}
