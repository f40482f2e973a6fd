import { ApiObject, ApiObjectMetadata, Lazy } from 'cdk8s';
import { PercentOrAbsolute, Workload } from 'cdk8s-plus-27';
import { Construct } from 'constructs';
import { hasFeature } from '../kubernetes/features';
import { InputError } from '../kubernetes/input-error';
import { PodLifecycle } from '../lifecycle/pod-lifecycle';
import { atPath, validateAtSynth } from '../synth/reporting';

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

interface BudgetProps extends DisruptionBudgetOptions {
  readonly workload: Workload;
  readonly lifecycle: PodLifecycle;
  readonly metadata: ApiObjectMetadata;
}

export function addDisruptionBudget(scope: Construct, { workload, lifecycle, metadata, ...options }: BudgetProps): ApiObject {
  const amounts = { maxUnavailable: options.maxUnavailable?.value, minAvailable: options.minAvailable?.value };
  validateAtSynth(scope, () => checkAmounts(amounts));
  const evictsUnhealthy = (): boolean => atPath(scope.node.path, () => hasFeature(lifecycle._target()._resolve().version, 'unhealthyPodEvictionPolicy'));
  return new ApiObject(scope, 'PodDisruptionBudget', {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata,
    spec: {
      // Unlike minAvailable, this lets a node be drained when there is one replica.
      ...amounts.minAvailable === undefined ? { maxUnavailable: amounts.maxUnavailable ?? 1 } : amounts,
      selector: Lazy.any({ produce: () => selectorOf(workload) }),
      // Otherwise pods that never become Ready could not be evicted.
      unhealthyPodEvictionPolicy: Lazy.any({ produce: () => evictsUnhealthy() ? 'AlwaysAllow' : undefined }),
    },
  });
}

function selectorOf({ matchLabels, matchExpressions }: Workload): object {
  return { ...Object.keys(matchLabels).length > 0 && { matchLabels }, ...matchExpressions.length > 0 && { matchExpressions } };
}

function checkAmounts(amounts: Record<keyof DisruptionBudgetOptions, unknown>): void {
  const given = Object.entries(amounts).filter(([, amount]) => amount !== undefined);
  if (given.length > 1) throw new InputError('disruptionBudget has both maxUnavailable and minAvailable, which the API server rejects.', 'Remove one.');
  for (const [name, amount] of given) {
    if (!/^(\d+|\d\d?%|100%)$/.test(String(amount))) {
      throw new InputError(`disruptionBudget.${name} is ${amount}, which the API server rejects.`, 'Use a whole number of pods, or a whole percentage up to 100.');
    }
  }
}
