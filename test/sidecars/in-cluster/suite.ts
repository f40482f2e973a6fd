import { runScenarios } from '../../cluster/harness/runner';
import { Scenario } from '../../cluster/harness/scenario';
import { startServers } from '../../cluster/harness/services';
import { findRelease } from '../../cluster/rig/versions';
import { startCloudSql } from '../back-ends/cloud-sql';
import { startVault } from '../back-ends/vault';
import { importSidecarImages } from '../rig/images';
import { ProgramName } from '../rig/install';
import { CLOUD_SQL } from '../scenarios/cloud-sql';
import { DAPR } from '../scenarios/dapr';
import { VAULT } from '../scenarios/vault';
import { SidecarTrial } from '../trial';

const SCENARIOS: Record<ProgramName, Scenario<SidecarTrial>[]> = { 'cloud-sql-proxy': CLOUD_SQL, 'vault': VAULT, 'daprd': DAPR };

async function main([version, filter, ...programs]: [string, string, ...ProgramName[]]) {
  startServers();
  startCloudSql();
  startVault();
  await importSidecarImages(programs);
  const scenarios = programs.flatMap(name => SCENARIOS[name]);
  return runScenarios(findRelease(version), { scenarios, trial: SidecarTrial, atOnce: { quiet: 10, underLoad: 7 } }, new RegExp(filter));
}

main(process.argv.slice(2) as Parameters<typeof main>[0]).then(passed => process.exit(passed ? 0 : 1), error => {
  console.error(error);
  process.exit(1);
});
