import assert from 'node:assert/strict';
import { rawContainer } from './containers';
import { execute, Manifest } from '../harness/api';
import { Trial } from '../harness/trial';
import { until } from '../harness/wait';

/**
 * Deploys a chart with one pod, whose connections to the API server are refused for the length of `during`.
 * An extra init container holds the pod until the rule, which needs its address, is in the rig's network namespace.
 */
export async function deployDuringOutage(t: Trial, objects: Manifest[], during: () => Promise<void>): Promise<void> {
  const { spec } = objects.find(object => object.spec?.template)!.spec.template;
  spec.initContainers = [rawContainer('outage', ['gate']), ...spec.initContainers ?? []];
  await t.deploy(objects);
  const gate = await t.happened('outage gate');
  const address = await until("the pod's address", async () => (await t.pods())[0].status.podIP);

  const iptables = async (action: string) => {
    const { ok, stderr } = await execute('iptables', ['--wait', action, 'INPUT', '-s', address, '-p', 'tcp', '--dport', '6443', '-j', 'REJECT']);
    assert.ok(ok, stderr);
  };
  await iptables('-I');
  try {
    t.journal.release(gate);
    await during();
  } finally {
    await iptables('-D');
  }
}
