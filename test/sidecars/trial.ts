import assert from 'node:assert/strict';
import { injectDapr } from './injectors/dapr';
import { injectVault } from './injectors/vault';
import type { Manifest } from '../cluster/harness/api';
import { Trial } from '../cluster/harness/trial';
import { pause } from '../cluster/harness/wait';

/** A trial whose sidecars are real programs, which write nothing to the journal. */
export class SidecarTrial extends Trial {
  /** The injectors' stand-ins work on each pod template as it is deployed. */
  public deploy(objects: Manifest[] = this.chart.toJson()): Promise<void> {
    for (const template of objects.flatMap(object => object.spec?.template ?? [])) {
      injectVault(template);
      injectDapr(template);
    }
    return super.deploy(objects);
  }

  /** The Job completes, and the sidecar has exited with 0. */
  public async assertCompletesWith(sidecar: string): Promise<void> {
    assert.equal(await this.jobOutcome(), 'Complete');
    assert.equal((await this.ended(sidecar)).exitCode, 0);
  }

  /** The app is over, and some seconds later the sidecar still runs. */
  public async assertHangs(sidecar: string): Promise<void> {
    await this.ended('app');
    await pause(5);
    assert.ok((await this.status(sidecar))?.state.running, `${sidecar} is not running`);
    assert.equal((await this.pods())[0].status.phase, 'Running');
  }
}
