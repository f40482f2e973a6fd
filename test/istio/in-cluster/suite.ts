import { runScenarios } from '../../cluster/harness/runner';
import { startServers } from '../../cluster/harness/services';
import { startBackend } from '../harness/backend';
import { followLogs } from '../harness/container-logs';
import { IstioTrial } from '../harness/trial';
import { startIstio } from '../rig/control-plane';
import { installGatewayApi } from '../rig/gateway-api';
import { importIstioImages } from '../rig/images';
import { RELEASE } from '../rig/install';
import { SCENARIOS } from '../scenarios';

async function main(filter: string) {
  startServers();
  await Promise.all([importIstioImages(), installGatewayApi()]);
  await startIstio();
  followLogs();
  await startBackend();
  console.log(`Istio is ready (${Math.round(process.uptime())} s)`);
  return runScenarios(RELEASE, { scenarios: SCENARIOS, trial: IstioTrial, atOnce: { quiet: 8, underLoad: 4 } }, new RegExp(filter));
}

main(process.argv[3]).then(passed => process.exit(passed ? 0 : 1), error => {
  console.error(error);
  process.exit(1);
});
