import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Helm } from 'cdk8s';
import { meshMetadata } from './plain';
import { PodLifecycle } from '../../../src';
import { bothModes, legacy, Scenario } from '../harness/scenario';
import { UPSTREAM } from '../harness/services';
import { Trial } from '../harness/trial';
import { IMAGES } from '../rig/images';
import { programPath } from '../rig/programs';

function release(t: Trial, values: object): Helm {
  return new Helm(t.chart, 'release', {
    chart: join(__dirname, '..', 'chart'),
    helmExecutable: programPath('helm'),
    releaseName: t.name,
    values: { image: IMAGES.app, upstream: UPSTREAM, ...values },
  });
}

export const HELM: Scenario[] = [
  {
    name: "helm: a chart's Job completes after PodLifecycle.apply",
    variants: bothModes('istio', 'linkerd'),
    async run(t) {
      PodLifecycle.apply(release(t, {}), { selector: { kind: 'Job' } });
      await t.deploy();
      assert.equal(await t.jobOutcome(), 'Complete');
      t.journal.assertOrder('proxy ready', 'app start', 'app call-ok', 'app exit', 'proxy stop');
    },
  },
  {
    name: 'helm: control: the untouched Job hangs',
    variants: legacy('istio', 'linkerd'),
    async run(t) {
      const { labels, annotations } = meshMetadata(t);
      release(t, { podLabels: labels, podAnnotations: annotations });
      await t.deploy();
      await t.assertHangs();
      t.journal.first('app call-ok');
    },
  },
];
