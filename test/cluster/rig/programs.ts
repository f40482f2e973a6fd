import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RIG_HOME, run } from './rig';

const PACKAGES = { helm: 'kubernetes-helm=4.2.0', traefik: 'traefik=3.7.1' };

/** Where `installPrograms` puts a program from conda-forge. */
export function programPath(name: keyof typeof PACKAGES): string {
  return join(RIG_HOME, name, 'bin', name);
}

export async function installPrograms(): Promise<void> {
  for (const name of ['helm', 'traefik'] as const) {
    if (!existsSync(programPath(name))) {
      await run('micromamba', ['create', '-qy', '-p', join(RIG_HOME, name), '-c', 'conda-forge', PACKAGES[name]]);
    }
  }
}
