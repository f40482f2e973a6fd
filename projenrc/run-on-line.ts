import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { findLine, Line } from './coordinates';
import { inScratchFolder, ROOT, run } from './shell';
import { substitutes } from './substitutes';

/**
 * Runs a TypeScript app in `cwd` on the source, as if it had installed the line's package, and returns what it printed.
 * A tsconfig's `paths` would not do: they do not reach the imports of cdk8s-plus itself.
 */
export function runOnLine(line: Line, main: string, cwd: string, checkout = ROOT): string {
  return inScratchFolder((folder) => {
    const outfile = join(folder, 'main.js');
    const alias = Object.fromEntries(Object.entries(substitutes(line)).map(([name, path]) => [name, join(checkout, path)]));
    buildSync({ entryPoints: [main], outfile, alias, bundle: true, keepNames: true, platform: 'node', tsconfig: join(checkout, 'tsconfig.json') });
    return run(cwd, [process.execPath, outfile]);
  });
}

// tsx projenrc/run-on-line.ts LINE MAIN [CWD]
if (require.main === module) process.stdout.write(runOnLine(findLine(process.argv[2]), resolve(process.argv[3]), process.argv[4] ?? '.'));
