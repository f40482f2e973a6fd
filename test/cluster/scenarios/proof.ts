import assert from 'node:assert/strict';
import { LifecycleChecks } from '../../../src';
import { legacy, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';
import { minor } from '../rig/versions';

export interface Proof {
  readonly ruleId: string;
  readonly fault: string;
  /** Left out where another proof's twin is the same. */
  readonly fix?: string;
  build(t: Trial, fixed: boolean): void;
  /** Deploys the chart, and describes the fault if it shows. */
  observe(t: Trial): Promise<string | undefined>;
}

/** A control in which the rule fires and the fault shows, and a twin with the fix in which neither does. */
export function scenariosOf({ ruleId, fault, fix, build, observe }: Proof): Scenario[] {
  return (fix ? [false, true] : [false]).map(fixed => ({
    name: `${ruleId}: ${fixed ? fix : `control: ${fault}`}`,
    variants: legacy('none'),
    // ReadWriteOncePod needs a newer release, and the rest would only repeat itself on an older one.
    appliesTo: release => minor(release.kubernetes) >= 29,
    async run(t) {
      build(t, fixed);
      assert.equal(LifecycleChecks.run(t.chart).some(finding => finding.ruleId === ruleId), !fixed);
      const seen = await observe(t);
      assert.equal(seen !== undefined, !fixed, seen ?? 'The fault did not show');
      return seen;
    },
  }));
}
