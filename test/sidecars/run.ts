import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { install, ProgramName, PROGRAMS } from './rig/install';
import { launch, prepare } from '../cluster/rig/launch';
import { keepLogs } from '../cluster/rig/rig';
import { findRelease } from '../cluster/rig/versions';

const RELEASE = findRelease('1.34');

// npm run test:sidecars -- [--dapr] [--build-only] [REGEXP...]
async function main() {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { 'dapr': { type: 'boolean' }, 'build-only': { type: 'boolean' } } });
  const filter = new RegExp(positionals.join('|'));
  const programs: ProgramName[] = ['vault', 'cloud-sql-proxy', ...values.dapr ? ['daprd' as const] : []];
  const listed = programs.map(name => `${name} ${PROGRAMS[name].version}`).join(', ');
  await install(programs);
  if (values['build-only']) {
    console.log(`Ready: ${listed}.`);
    return;
  }
  await prepare([RELEASE]);

  console.log(`\nKubernetes ${RELEASE.kubernetes}, with ${listed}`);
  const started = Date.now();
  try {
    await launch(RELEASE, join(__dirname, 'in-cluster', 'suite.ts'), [filter.source, ...programs]);
  } catch (error) {
    keepLogs('sidecars');
    throw error;
  }
  console.log(`Real sidecars took ${Math.round((Date.now() - started) / 1000)} s.`);
}

main().catch(error => {
  console.error(error.message);
  process.exitCode = 1;
});
