import { Job, JobProps } from 'cdk8s-plus-27';
import { Construct } from 'constructs';
import { JobConcurrencyOptions, setUpJob, withJobDefaults } from './job-setup';
import { PodLifecycleOptions } from '../lifecycle/options';
import { PodLifecycle } from '../lifecycle/pod-lifecycle';

/** Properties for `MeshAwareJob`. */
export interface MeshAwareJobProps extends JobProps, JobConcurrencyOptions, PodLifecycleOptions {}

/** A Job's name is copied into a label of its pods. */
const NAME_LIMIT = 63;

/**
 * A Job that starts once its mesh proxy and sidecars are ready, and finishes when its own containers do.
 *
 * Where sidecars cannot be native, each container needs a `command`.
 */
export class MeshAwareJob extends Job {
  /** Adds sidecars and hooks, and explains the result. */
  public readonly lifecycle: PodLifecycle;

  constructor(scope: Construct, id: string, props: MeshAwareJobProps = {}) {
    super(scope, id, withJobDefaults(props));
    this.lifecycle = setUpJob(this, this.apiObject, props, { nameLimit: NAME_LIMIT, specPath: '/spec' });
  }
}
