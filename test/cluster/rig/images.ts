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
  addProgram('proxy', join(RIG_HOME, 'deb', 'usr', 'sbin', 'xtables-nft-multi'));
  for (const extension of ['standard', 'tcp', 'owner', 'REDIRECT']) {
    copy(join(LIBRARIES, 'xtables', `libxt_${extension}.so`), join(ROOTS, 'proxy', 'xtables', `libxt_${extension}.so`));
  }
  addProgram('traefik', programPath('traefik'));
}

export async function importImages(): Promise<void> {
  for (const name of ['app', 'proxy', 'traefik'] as const) {
    await rig('image', IMAGES[name], join(ROOTS, name), JSON.stringify([`/${name}`]));
  }
}

/** Copies a program to the image's root, with its loader and its shared libraries. */
function addProgram(image: string, program: string) {
  const root = join(ROOTS, image);
  copy(program, join(root, basename(program)));
  const listing = execFileSync('ldd', [program], { env: { ...process.env, LD_LIBRARY_PATH: LIBRARIES }, encoding: 'utf8' });
  for (const [, library] of listing.matchAll(/=> (\/\S+)/g)) {
    copy(library, join(root, 'lib', basename(library)));
  }
  // ldd does not list the loader of a program that needs no library.
  const loader = execFileSync('ldd', ['/bin/sh'], { encoding: 'utf8' }).match(/^\s*(\/\S+)/m)![1];
  copy(loader, join(root, loader));
}

function copy(from: string, to: string) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}
