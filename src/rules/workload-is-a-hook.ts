import { Rule, warning } from './rule';
import { annotationList, ARGO_HOOK, hasTurn, HELM_HOOK } from '../manifest-index/install-order';

/** For each tool: the hooks that run on every upgrade, and the policy of one that is only meant to be there for a while. */
const TOOLS = [
  { key: ARGO_HOOK, repeats: /^(?:Pre|Post)?Sync$/, temporary: 'HookSucceeded', event: 'sync of Argo CD' },
  { key: HELM_HOOK, repeats: /^(?:pre|post)-upgrade$/, temporary: 'hook-succeeded', event: 'upgrade with Helm' },
];

export const workloadIsAHook: Rule = {
  id: 'workload-is-a-hook',
  description: 'A serving workload that is a Helm or Argo CD hook. Each upgrade deletes it with all its pods and creates it again, with no rolling update.',
  severity: 'Warning.',
  passes: 'Jobs, a hook that runs only on the first install or for tests, and one that is deleted as soon as it has succeeded.',
  fix: 'Remove the hook annotation. To order it, use a sync wave or an init container. Helm adopts the existing object only with --take-ownership.',
  reportedByApply: true,
  check({ object, kind, isJob, serves, service }) {
    if (isJob || (!serves && service === undefined) || !hasTurn(object)) return [];
    const tool = TOOLS.find(({ key, repeats }) => annotationList(object, key).some((hook) => repeats.test(hook)));
    if (!tool || annotationList(object, `${tool.key}-delete-policy`).includes(tool.temporary)) return [];
    return [warning(['metadata', 'annotations', tool.key], `The ${kind} is a hook, so each ${tool.event} deletes it and all its pods before it creates them again.`)];
  },
};
