import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST, PEER_BINDINGS, PEERS, Stage } from './stage';
import { GO } from '../coordinates';
import { goBuild } from '../go-build';
import { run } from '../shell';

/** Writes the module to `dist/go`, and compiles a copy of it. */
export function packageGo(stage: Stage): void {
  // Not every module proxy has the peers, so theirs are generated from the npm packages that the lockfile names.
  for (const name of PEERS) stage.pacmak(stage.peer(name), 'go', join(PEER_BINDINGS, 'go'), '--code-only');
  stage.pacmak(stage.library, 'go', join(DIST, 'go'), '--code-only');

  const copy = join(stage.folder, 'go');
  cpSync(join(DIST, 'go', GO.packageName), copy, { recursive: true });
  useLocalModules(copy, join(PEER_BINDINGS, 'go'));
  goBuild(copy, './...');
}

/** Points the Go module in `cwd` at every module that lies directly in one of the folders. */
export function useLocalModules(cwd: string, ...folders: string[]): void {
  const modules = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  for (const module of modules.filter((folder) => existsSync(join(folder, 'go.mod')))) {
    const [, name] = /^module (\S+)/m.exec(readFileSync(join(module, 'go.mod'), 'utf8'))!;
    run(cwd, ['go', 'mod', 'edit', `-replace=${name}=${module}`]);
  }
  run(cwd, ['go', 'mod', 'tidy']);
}
