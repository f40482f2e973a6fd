import { ruleTable } from './rule-table';
import { app, workload } from '../support/neighbours';
import { env } from '../support/sidecars';

const helm = (hook, weight?) => ({ 'helm.sh/hook': hook, ...weight !== undefined && { 'helm.sh/hook-weight': String(weight) } });
const argo = (hook, wave?) => ({ ...hook && { 'argocd.argoproj.io/hook': hook }, ...wave !== undefined && { 'argocd.argoproj.io/sync-wave': String(wave) } });
const object = (kind, name, annotations = {}, labels = {}) => ({ apiVersion: 'v1', kind, metadata: { name, annotations, labels } });
const job = (annotations, pod: object = { serviceAccountName: 'zed' }, labels = {}) => workload('Job', {}, pod, { name: 'schema', annotations, labels });
const account = (annotations?) => object('ServiceAccount', 'zed', annotations);
const using = (fields) => ({ containers: [app(fields)] });
const fromSecret = (more = {}) => using({ envFrom: [{ secretRef: { name: 'db', ...more } }] });
const waiter = (annotations = {}) =>
  workload('Deployment', {}, { initContainers: [app({ name: 'wait', command: ['kubectl', 'wait', '--for=condition=complete', 'job/schema'] })] }, { annotations });
const release = (name) => ({ 'app.kubernetes.io/instance': name });

ruleTable('install-order-deadlock', {
  valid: [
    ['an account that is an earlier hook', [job(helm('pre-install')), account(helm('pre-install', -1))]],
    ['an account of equal weight and an earlier name', [job(helm('pre-install'), { serviceAccountName: 'abe' }), object('ServiceAccount', 'abe', helm('pre-install'))]],
    ['an account that is not in the input', [job(helm('pre-install'))]],
    ['an account that is there both as a hook and for the release', [job(helm('pre-install')), account(), account(helm('pre-install', -1))]],
    ['an account of another release', [job(helm('pre-install'), undefined, release('a')), object('ServiceAccount', 'zed', {}, release('b'))]],
    ['a hook that runs only on upgrades', [job(helm('pre-upgrade')), account()]],
    ['a hook that runs after the ordinary objects', [job(helm('post-install')), account()]],
    ['an optional Secret', [job(helm('pre-install'), fromSecret({ optional: true })), object('Secret', 'db')]],
    ['Argo CD hooks of one wave, whatever their names', [job(argo('PreSync')), account(argo('PreSync'))]],
    ['an Argo CD hook that overrides a Helm one', [job({ ...helm('pre-install'), ...argo('Sync') }), account()]],
    ['a server that calls a Service of a later wave', [workload('Deployment', {}, using(env({ DB_HOST: 'db' }))), object('Service', 'db', argo(undefined, 1))]],
    ['a wait for an ordinary Job', [waiter(), job({}, {})]],
    ['a wait for an earlier hook', [waiter(), job(helm('pre-install'), {})]],
  ],
  invalid: [
    ['an ordinary account', [job(helm('pre-install,pre-upgrade')), account()], 'needs ServiceAccount/zed, which is an ordinary object', 'spec.template.spec.serviceAccountName'],
    ['an account of a higher weight', [job(helm('pre-install', 1)), account(helm('pre-install', 2))], 'a pre-install hook of weight 2'],
    ['an account of equal weight and a later name', [job(helm('pre-install')), account(helm('pre-install'))], 'with a later name'],
    ['a Secret in envFrom', [job(helm('pre-install'), fromSecret()), object('Secret', 'db')], 'needs Secret/db'],
    ['a ConfigMap in a projected volume', [job(helm('pre-install'), { volumes: [{ name: 'v', projected: { sources: [{ configMap: { name: 'c' } }] } }] }), object('ConfigMap', 'c')],
      'needs ConfigMap/c'],
    ['the chart\'s own database', [job(helm('pre-install'), using(env({ URL: 'postgres://app@db:5432/app' }))), object('Service', 'db')], 'needs Service/db'],
    ['a PreSync hook', [job(argo('PreSync')), account()], 'Argo CD waits for the Job'],
    ['a Secret in a later wave', [workload('Deployment', {}, fromSecret()), object('Secret', 'db', argo(undefined, 1))], 'an ordinary object in wave 1'],
    ['a wait for a post-install hook', [waiter(), job(helm('post-install'), {})], 'With --wait, Helm creates that only once the Deployment is ready'],
    ['a wait for a PostSync hook', [waiter(), job(argo('PostSync'), {})], 'needs Job/schema, which is a PostSync hook'],
  ],
});
