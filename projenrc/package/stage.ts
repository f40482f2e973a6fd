import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../shell';

export const DIST = join(ROOT, 'dist');

/** The peers' own bindings, where a build had to generate them. They are never published. */
export const PEER_BINDINGS = join(DIST, 'peers');

export const PEERS = ['constructs', 'cdk8s', 'cdk8s-plus-27'];

/** The unpacked npm tarball beside its peers. Every other language wraps that tarball, so each is built from here. */
export class Stage {
  public readonly library: string;

  constructor(public readonly folder: string) {
    const packed = join(DIST, 'js');
    mkdirSync(packed, { recursive: true });
    run(ROOT, ['npm', 'pack', '--ignore-scripts', '--pack-destination', packed]);
    run(folder, ['tar', '-xzf', join(packed, readdirSync(packed)[0])]);
    this.library = join(folder, 'package');
    for (const name of PEERS) cpSync(join(ROOT, 'node_modules', name), this.peer(name), { recursive: true });
  }

  public peer(name: string): string {
    return join(this.folder, 'node_modules', name);
  }

  /** Has jsii-pacmak write a module's bindings to `outdir`. */
  public pacmak(module: string, language: string, outdir: string, ...flags: string[]): void {
    run(this.folder, [
      'jsii-pacmak', module, '--target', language, '--outdir', outdir, '--no-force-subdirectory', '--no-npmignore',
      '--pack-command', 'npm pack --ignore-scripts', ...flags,
    ]);
  }
}
