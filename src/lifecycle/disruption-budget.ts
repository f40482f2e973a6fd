import { PercentOrAbsolute } from 'cdk8s-plus-27';

/** How many of a workload's pods a node drain may take at once. Give at most one of the two. */
export interface DisruptionBudgetOptions {
  /**
   * The most pods that may be unavailable.
   *
   * @default - one, unless `minAvailable` is given
   */
  readonly maxUnavailable?: PercentOrAbsolute;

  /**
   * The fewest pods that must stay available. With no more replicas than this, the budget blocks every drain.
   *
   * @default - `maxUnavailable` holds
   */
  readonly minAvailable?: PercentOrAbsolute;
}
