import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { goBuild } from '../../../projenrc/go-build';
import * as shell from '../../../projenrc/shell';
import { RIG_HOME, run } from '../../cluster/rig/rig';

export interface Program {
  readonly version: string;
  /** Where `install` puts it. */
  readonly path: string;
  readonly install: () => void | Promise<void>;
}

export const PROGRAMS = {
  'vault': fromConda('vault', '2.0.1'),
  'cloud-sql-proxy': fromGo('cloud-sql-proxy', 'github.com/GoogleCloudPlatform/cloud-sql-proxy/v2', '2.25.3'),
  // It refuses to start unless it was built with a set of Dapr's components. This is the smaller of the two.
  'daprd': fromGo('daprd', 'github.com/dapr/dapr/cmd/daprd', '1.18.0', '-tags=stablecomponents'),
};

export type ProgramName = keyof typeof PROGRAMS;

/** Installs whatever is not cached, and runs none of it. A program that cannot be had is an error. */
export async function install(names: ProgramName[]): Promise<void> {
  for (const name of names.filter(each => !existsSync(PROGRAMS[each].path))) {
    console.log(`Installing ${name} ${PROGRAMS[name].version}.`);
    await PROGRAMS[name].install();
  }
}

function fromConda(name: string, version: string): Program {
  const prefix = join(RIG_HOME, `${name}-${version}`);
  return {
    version,
    path: join(prefix, 'bin', name),
    install: () => run('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `${name}=${version}`]),
  };
}

function fromGo(name: string, program: string, version: string, ...flags: string[]): Program {
  const path = join(RIG_HOME, `${name}-${version}`, name);
  return {
    version,
    path,
    install: () => {
      console.log('The first time, this takes several minutes.');
      // `go install` refuses a module with replace directives, which Dapr has. As the tool of an empty module, it is taken without them.
      const folder = mkdtempSync(join(tmpdir(), 'cdk8s-lifecycle-go-'));
      try {
        shell.run(folder, ['go', 'mod', 'init', 'sidecars']);
        shell.run(folder, ['go', 'get', '-tool', `${program}@v${version}`]);
        goBuild(folder, ...flags, '-o', path, program);
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
  };
}
