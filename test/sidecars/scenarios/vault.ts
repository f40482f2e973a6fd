import assert from 'node:assert/strict';
import { assertPlainRolloutLosesSidecar, assertRolloutLosesNothing, Rollout } from './rollout';
import { MeshAwareJob, Sidecar } from '../../../src';
import { bothModes, legacy, Scenario } from '../../cluster/harness/scenario';
import { IMAGES } from '../../cluster/rig/images';
import { container, rawContainer } from '../../cluster/scenarios/containers';
import { plainJob } from '../../cluster/scenarios/plain';
import { ROLE, SECRET } from '../back-ends/vault';
import { SidecarTrial } from '../trial';

// The injector adds an ordinary container whatever the mode, so one control stands for both.

const AGENT = 'vault-agent';
const sidecars = [Sidecar.vaultAgent({ role: ROLE, secrets: { db: SECRET.path } })];
const BY_HAND = { 'vault.hashicorp.com/agent-inject': 'true', 'vault.hashicorp.com/role': ROLE, 'vault.hashicorp.com/agent-inject-secret-db': SECRET.path };

/** It ends before the sidecar has started, so the call to stop that has to be repeated. */
const READ_SECRET = { image: IMAGES.tools, command: ['/bin/cat', '/vault/secrets/db'] };

/** The app reads through the agent, whose token is revoked when the pod stops. */
const PROXYING = { 'vault.hashicorp.com/agent-cache-enable': 'true', 'vault.hashicorp.com/agent-revoke-on-shutdown': 'true' };
const url = `http://127.0.0.1:8200/v1/${SECRET.path}`;
const ROLLOUT: Rollout = { url, readiness: `/?call=${url}` };

export const VAULT: Scenario<SidecarTrial>[] = [
  {
    name: 'Vault Agent: a Job logs in with the token that it was given, reads its secret, and completes',
    variants: bothModes('none'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { backoffLimit: 0, sidecars, containers: [container('app', [], READ_SECRET)] });
      await t.deploy();
      await t.assertCompletesWith(AGENT);
      assert.ok((await t.log('app')).includes(SECRET.password));
    },
  },
  {
    name: 'Vault Agent: control: a plain Job never ends',
    variants: legacy('none'),
    async run(t) {
      plainJob(t, { containers: [rawContainer('app', [], READ_SECRET)] }, { annotations: BY_HAND });
      await t.deploy();
      assert.equal((await t.ended('app')).exitCode, 0);
      await t.assertHangs(AGENT);
    },
  },
  {
    name: 'Vault Agent: a rolling update under load loses no request, and the token is revoked after the app has stopped',
    variants: bothModes('none'),
    underLoad: true,
    async run(t) {
      const summary = await assertRolloutLosesNothing(t, ROLLOUT, { sidecars, podMetadata: { annotations: PROXYING } });
      t.journal.assertOrder('app exit', 'vault revoke');
      return summary;
    },
  },
  {
    name: 'Vault Agent: control: in a plain rolling update, the agent stops under open requests',
    variants: legacy('none'),
    underLoad: true,
    run: t => assertPlainRolloutLosesSidecar(t, ROLLOUT, { metadata: { annotations: { ...BY_HAND, ...PROXYING } } }),
  },
];
