import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launch, prepare } from './rig/launch';
import { findRelease, minor } from './rig/versions';

// npm run bench:cluster -- [VERSION] [--rounds N]
async function main() {
  const { positionals: [version = '1.34'], values: { rounds = '12' } } = parseArgs({ allowPositionals: true, options: { rounds: { type: 'string' } } });
  const release = findRelease(version);
  if (minor(release.istio) < 26) {
    throw new Error('The benchmark needs native sidecars, and an Istio that quits without draining first. Use Kubernetes 1.30 or newer.');
  }
  if (!/^[1-9]\d{0,2}$/.test(rounds)) {
    throw new Error(`--rounds must be a whole number from 1 to 999, not "${rounds}".`);
  }
  await prepare([release]);
  await launch(release, join(__dirname, 'in-cluster', 'benchmark.ts'), [rounds]);
}

main().catch(error => {
  console.error(error.message);
  process.exitCode = 1;
});
