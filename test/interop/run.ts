import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../projenrc/shell';

// Runs test/interop/**/*.test.ts, which the project's own Jest settings leave out. Arguments go on to Jest.

const { jest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const config = {
  ...jest,
  rootDir: ROOT,
  testMatch: ['<rootDir>/test/interop/**/*.test.ts'],
  testPathIgnorePatterns: ['/node_modules/'],
  // A first run downloads and builds Go modules.
  testTimeout: 15 * 60 * 1000,
};

const { status } = spawnSync(process.execPath, [require.resolve('jest/bin/jest'), '--config', JSON.stringify(config), ...process.argv.slice(2)], {
  cwd: ROOT,
  stdio: 'inherit',
});
process.exit(status ?? 1);
