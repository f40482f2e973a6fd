import { CronJob, CronJobProps } from 'cdk8s-plus-27';
import { Construct } from 'constructs';
import { JobConcurrencyOptions, setUpJob, withJobDefaults } from './job-setup';
import { PodLifecycleOptions } from '../lifecycle/options';
import { PodLifecycle } from '../lifecycle/pod-lifecycle';

/** Properties for `MeshAwareCronJob`. */
export interface MeshAwareCronJobProps extends CronJobProps, JobConcurrencyOptions, PodLifecycleOptions {}

/** The controller adds 11 characters to name each Job. */
const NAME_LIMIT = 52;

/**
 * A CronJob whose Jobs start once their mesh proxy and sidecars are ready, and finish when their own containers do.
 *
 * Where sidecars cannot be native, each container needs a `command`. A `timeZone` needs Kubernetes 1.25.
 */
export class MeshAwareCronJob extends CronJob {
  /** Adds sidecars and hooks, and explains the result. */
  public readonly lifecycle: PodLifecycle;

  constructor(scope: Construct, id: string, props: MeshAwareCronJobProps) {
    super(scope, id, withJobDefaults(props));
    this.lifecycle = setUpJob(this, this.apiObject, props, { nameLimit: NAME_LIMIT, specPath: '/spec/jobTemplate/spec' });
  }
}
