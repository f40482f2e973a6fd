import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { programPath } from './programs';
import { rig, RIG_HOME } from './rig';
import { goBuild } from '../../../projenrc/go-build';

/** Only `tools`, which stands for the official BusyBox image, has a shell. */
export const IMAGES = { app: 'app:rig', proxy: 'proxy:rig', traefik: 'traefik:rig', tools: 'busybox:rig' };

const ROOTS = join(RIG_HOME, 'images');
const LIBRARIES = join(RIG_HOME, 'deb', 'lib-arch');

export function buildImages(): void {
  rmSync(ROOTS, { recursive: true, force: true });
  for (const name of ['app', 'proxy']) {
    goBuild(join(__dirname, '..', 'stand-ins'), '-o', join(ROOTS, name, name), `./${name}`);
  }
  addIptables(join(ROOTS, 'proxy'), ['standard', 'tcp', 'owner', 'REDIRECT']);
  addProgram(join(ROOTS, 'traefik'), programPath('traefik'));
}

export async function importImages(): Promise<void> {
  for (const name of ['app', 'proxy', 'traefik'] as const) {
    await rig('image', IMAGES[name], join(ROOTS, name), JSON.stringify([`/${name}`]));
  }
}

/** Gives an image `/xtables-nft-multi`, and some of its extensions in `/xtables`. */
export function addIptables(root: string, extensions: string[]): void {
  addProgram(root, join(RIG_HOME, 'deb', 'usr', 'sbin', 'xtables-nft-multi'));
  for (const extension of extensions) {
    copy(join(LIBRARIES, 'xtables', `libxt_${extension}.so`), join(root, 'xtables', `libxt_${extension}.so`));
  }
}

/** Copies a program to an image's root, with its loader and its shared libraries. */
export function addProgram(root: string, program: string): void {
  copy(program, join(root, basename(program)));
  const listing = execFileSync('ldd', [program], { env: { ...process.env, LD_LIBRARY_PATH: LIBRARIES }, encoding: 'utf8' });
  for (const [, library] of listing.matchAll(/=> (\/\S+)/g)) {
    copy(library, join(root, 'lib', basename(library)));
  }
  addLoader(root);
}

/** ldd does not list the loader of a program that needs no library. */
export function addLoader(root: string): void {
  const loader = execFileSync('ldd', ['/bin/sh'], { encoding: 'utf8' }).match(/^\s*(\/\S+)/m)![1];
  copy(loader, join(root, loader));
}

export function copy(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}
