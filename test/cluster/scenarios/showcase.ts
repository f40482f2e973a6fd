import assert from 'node:assert/strict';
import { App, Yaml } from 'cdk8s';
import { showcase } from '../../../examples/showcase/app';
import * as api from '../harness/api';
import { bothModes, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';
import { minor } from '../rig/versions';

function dryRun(t: Trial, objects: api.Manifest[]) {
  // Before 1.25 the check for unknown fields is kubectl's own, against the server's schema.
  const validate = minor(t.release.kubernetes) >= 25 ? 'strict' : 'true';
  return api.execute('kubectl', ['apply', '--dry-run=server', `--validate=${validate}`, '--filename=-'], Yaml.stringify(...objects));
}

export const SHOWCASE: Scenario[] = [
  {
    name: 'example: the example app passes a strict server-side dry run',
    variants: bothModes('istio', 'linkerd', 'none'),
    async run(t) {
      const objects = showcase(new App(), 'showcase', t.target).toJson();
      // A dry run creates no namespace for the objects that follow.
      for (const namespace of new Set<string>(objects.flatMap(object => object.metadata.namespace ?? []))) {
        const { ok, stderr } = await api.execute('kubectl', ['create', 'namespace', namespace]);
        assert.ok(ok || stderr.includes('AlreadyExists'), stderr);
      }
      const accepted = await dryRun(t, objects);
      assert.ok(accepted.ok, accepted.stderr);

      const deployment = objects.find(object => object.kind === 'Deployment');
      deployment.spec.template.spec.containers[0].lifecycle = { preStart: {} };
      assert.match((await dryRun(t, [deployment])).stderr, /unknown field.*preStart/);
      return `${objects.length} objects`;
    },
  },
];
