import { cpSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ProgramName, PROGRAMS } from './install';
import { addLoader } from '../../cluster/rig/images';
import { NODE_IP, rig, RIG_HOME } from '../../cluster/rig/rig';

export const ADMIN_API_PORT = 8100;

/** What keeps each program from calling out. As part of the image, no pod or hook can lack it. */
const ENVIRONMENT: Record<ProgramName, string[]> = {
  // With no token it asks a cloud's metadata server for one. It sends telemetry only to a project that it is given.
  'cloud-sql-proxy': ['CSQL_PROXY_TOKEN=dummy', `CSQL_PROXY_SQLADMIN_API_ENDPOINT=http://${NODE_IP}:${ADMIN_API_PORT}/`],
  // A database driver in it probes the metadata addresses of three clouds as the program starts.
  'vault': ['SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true'],
  // It would find its own address by opening a socket to a public one.
  'daprd': ['DAPR_HOST_IP=127.0.0.1'],
};

const ROOTS = join(RIG_HOME, 'sidecar-images');

/** The library knows the Auth Proxy by its image's name and tag. */
export function imageOf(name: ProgramName): string {
  return `rig.test/${name}:${PROGRAMS[name].version}`;
}

export async function importSidecarImages(names: ProgramName[]): Promise<void> {
  rmSync(ROOTS, { recursive: true, force: true });
  await Promise.all(names.map(name => {
    const root = join(ROOTS, name);
    // Of the official images, only Vault's has a shell.
    if (name === 'vault') {
      cpSync(join(RIG_HOME, 'deb', 'img', 'busybox'), root, { recursive: true, verbatimSymlinks: true });
      addLoader(root);
    }
    mkdirSync(join(root, 'bin'), { recursive: true });
    linkSync(PROGRAMS[name].path, join(root, 'bin', name));
    const entrypoint = [`/bin/${name}`];
    if (name === 'daprd') {
      cpSync(join(__dirname, 'daprd.yaml'), join(root, 'daprd.yaml'));
      entrypoint.push('--config=/daprd.yaml');
    }
    return rig('image', imageOf(name), root, JSON.stringify(entrypoint), ...ENVIRONMENT[name]);
  }));
  rmSync(ROOTS, { recursive: true });
}
