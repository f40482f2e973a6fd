import { ruleTable } from './rule-table';
import { workload } from '../support/neighbours';

const hooked = (kind, annotations) => [workload(kind, {}, {}, { annotations })];

ruleTable('workload-is-a-hook', {
  valid: [
    ['a Job', hooked('Job', { 'helm.sh/hook': 'pre-upgrade' })],
    ['a hook of the first install only', hooked('Deployment', { 'helm.sh/hook': 'pre-install' })],
    ['a hook that is there only for a while', hooked('Deployment', { 'helm.sh/hook': 'pre-upgrade', 'helm.sh/hook-delete-policy': 'before-hook-creation,hook-succeeded' })],
    ['a DaemonSet that pulls images', hooked('DaemonSet', { 'helm.sh/hook': 'pre-upgrade' })],
    ['a sync wave', hooked('Deployment', { 'argocd.argoproj.io/sync-wave': '-1' })],
  ],
  invalid: [
    ['a Helm hook', hooked('StatefulSet', { 'helm.sh/hook': 'pre-install, pre-upgrade' }), 'each upgrade with Helm deletes it', 'metadata.annotations["helm.sh/hook"]'],
    ['an Argo CD hook', hooked('Deployment', { 'argocd.argoproj.io/hook': 'PreSync' }), 'each sync of Argo CD deletes it'],
  ],
});
