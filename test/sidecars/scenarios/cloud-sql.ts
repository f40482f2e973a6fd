import assert from 'node:assert/strict';
import { assertPlainRolloutLosesSidecar, assertRolloutLosesNothing } from './rollout';
import { MeshAwareJob, Sidecar } from '../../../src';
import type { Manifest } from '../../cluster/harness/api';
import { bothModes, Scenario } from '../../cluster/harness/scenario';
import { pause } from '../../cluster/harness/wait';
import { container, rawContainer } from '../../cluster/scenarios/containers';
import { plainJob } from '../../cluster/scenarios/plain';
import { addInstance, DATABASE } from '../back-ends/cloud-sql';
import { realContainer } from '../injectors/real-container';
import { imageOf } from '../rig/images';
import { SidecarTrial } from '../trial';

const PROXY = 'cloud-sql-proxy';

/** Long enough that a pod which does not wait for the Auth Proxy is Ready, and sent requests, before it. */
const slowly = () => pause(8);

function sidecar(t: SidecarTrial): Sidecar {
  return Sidecar.cloudSqlProxy({ instances: [addInstance(t.name, slowly)], image: imageOf(PROXY) });
}

/** The Auth Proxy as people add it by hand: with no probe, as an ordinary container or as a native sidecar. */
function plainSpec(t: SidecarTrial, delay: () => Promise<unknown>): Manifest {
  const proxy = realContainer(PROXY, PROXY, { args: [addInstance(t.name, delay)] });
  return t.variant.mode === 'native' ? { initContainers: [{ ...proxy, restartPolicy: 'Always' }] } : { containers: [proxy] };
}

export const CLOUD_SQL: Scenario<SidecarTrial>[] = [
  {
    name: 'Cloud SQL: a Job waits for the Auth Proxy, reaches the instance through it, and completes',
    variants: bothModes('none'),
    async run(t) {
      new MeshAwareJob(t.chart, 'job', { backoffLimit: 0, sidecars: [sidecar(t)], containers: [container('app', [`need=${DATABASE}`])] });
      await t.deploy();
      await t.assertCompletesWith(PROXY);
      assert.match(await t.log(PROXY), t.variant.mode === 'legacy' ? /quitquitquit received/ : /SIGTERM signal received/);
    },
  },
  {
    name: 'Cloud SQL: control: a plain Job starts before the Auth Proxy, and in legacy mode never ends',
    variants: bothModes('none'),
    async run(t) {
      const spec = plainSpec(t, () => t.happened('app exit'));
      plainJob(t, { ...spec, containers: [...spec.containers ?? [], rawContainer('app', [`need=${DATABASE}`])] });
      await t.deploy();
      assert.match((await t.happened('app call-failed')).detail, /connection refused/);
      if (t.variant.mode === 'legacy') {
        await t.assertHangs(PROXY);
      } else {
        assert.equal(await t.jobOutcome(), 'Failed');
      }
    },
  },
  {
    name: 'Cloud SQL: a rolling update under load loses no request',
    variants: bothModes('none'),
    underLoad: true,
    run: t => assertRolloutLosesNothing(t, { url: DATABASE }, { sidecars: [sidecar(t)] }),
  },
  {
    name: 'Cloud SQL: control: in a plain rolling update, requests find no Auth Proxy',
    variants: bothModes('none'),
    underLoad: true,
    run: t => assertPlainRolloutLosesSidecar(t, { url: DATABASE }, { spec: plainSpec(t, slowly) }),
  },
];
