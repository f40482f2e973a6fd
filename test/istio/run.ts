import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { install, RegistryRefusal, RELEASE } from './rig/install';
import { goTest } from '../../projenrc/go-build';
import { launch, prepare } from '../cluster/rig/launch';
import { keepLogs, run } from '../cluster/rig/rig';

// npm run test:istio -- [--build-only] [REGEXP...]
async function main() {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { 'build-only': { type: 'boolean' } } });
  const filter = new RegExp(positionals.join('|'));
  if (positionals.length === 0 && !values['build-only']) {
    // A skip that was given too readily would hide the whole suite.
    await run(process.execPath, ['--import', 'tsx', '--test', '--test-reporter=spec', join(__dirname, 'install.test.ts')]);
    // The rollouts' controls rely on a client that never drops a connection by itself.
    console.log(goTest(join(__dirname, '..', 'cluster', 'stand-ins')));
  }
  install();
  if (values['build-only']) {
    console.log('Istio and Envoy are ready.');
    return;
  }
  await prepare([RELEASE]);

  console.log(`\nKubernetes ${RELEASE.kubernetes}, with a development build of Istio ${RELEASE.istio}`);
  const started = Date.now();
  try {
    await launch(RELEASE, join(__dirname, 'in-cluster', 'suite.ts'), [filter.source]);
  } catch (error) {
    keepLogs('istio');
    throw error;
  }
  console.log(`Real Istio took ${Math.round((Date.now() - started) / 1000)} s.`);
}

main().catch(error => {
  if (error instanceof RegistryRefusal) {
    console.log(`SKIPPED: nothing ran on real Istio, because ${error.message}`);
  } else {
    console.error(error.message);
    process.exitCode = 1;
  }
});
