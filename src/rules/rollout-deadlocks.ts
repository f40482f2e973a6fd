import { unsafeEdits } from '../findings/remedy';
import { Rule, warning } from './rule';
import { rollingUpdateOf, surgeObstacle } from '../view/rollout';

export const rolloutDeadlocks: Rule = {
  id: 'rollout-deadlocks',
  description: 'A rolling update that must start a new pod first, over a claim or host port that the old pod holds. ' +
    'The default `maxUnavailable` of 25% rounds down to none for up to three replicas.',
  severity: 'Warning, since it may depend on which node the new pod is given.',
  passes: 'A claim that is not in the manifests, and a `ReadWriteOnce` one whose pods are tied to a node or have a required pod affinity.',
  fix: 'Use the Recreate strategy, or set maxUnavailable to 1 and maxSurge to 0.',
  autoFix: 'Unsafe: sets `maxSurge: 0` and `maxUnavailable: 1`.',
  reportedByApply: true,
  check(view) {
    const update = rollingUpdateOf(view);
    const obstacle = update?.mustSurge && surgeObstacle(view);
    if (!update || !obstacle) return [];
    return [warning(
      obstacle.field,
      `A rolling update keeps the old pod until a new one is ready, but the old one holds ${obstacle.what}: ${obstacle.when}. The update then never ends.`,
      update.replicas === undefined ? 'Set maxSurge to 0 and maxUnavailable to 1.' : undefined,
      unsafeEdits({ field: [...update.path, 'maxSurge'], value: 0 }, { field: [...update.path, 'maxUnavailable'], value: 1 }),
    )];
  },
};
