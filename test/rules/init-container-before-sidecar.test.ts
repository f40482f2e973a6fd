import { infosOf, ruleTable } from './rule-table';
import { app } from '../support/neighbours';
import { dapr, env, pods, sqlProxy, vault } from '../support/sidecars';

const RULE = 'init-container-before-sidecar';
const DB = env({ DATABASE_URL: 'postgres://app@127.0.0.1:5432/app' });
const init = (fields = {}) => ({ name: 'schema', image: 'example/schema', ...fields });
const proxy = sqlProxy([], { restartPolicy: 'Always' });
const web = (initContainers, annotations = {}, others: object[] = []) => [pods('Deployment', [app(), ...others], annotations, { initContainers })];

ruleTable(RULE, {
  valid: [
    ['a sidecar that comes first', web([proxy, init(DB)])],
    ['another port', web([init(env({ URL: 'localhost:6379' })), proxy])],
    ['an init container that shares the variables and only copies files', web([init({ ...DB, command: ['cp', '/a', '/b'] }), proxy])],
    ['an init container that runs the app\'s own server for a while', web([init(DB)], {}, [app({ name: 'db', ports: [{ containerPort: 5432 }] })])],
    ['Vault going first', web([init({ args: ['/vault/secrets/db'] })], vault({ 'agent-init-first': 'true' }))],
  ],
  invalid: [
    ['a native sidecar that comes later', web([init(DB), proxy]), '"schema" calls sidecar "db-proxy"', 'spec.template.spec.initContainers[0]'],
    ['a sidecar under containers', web([init(DB)], {}, [sqlProxy()]), 'calls sidecar "db-proxy"'],
    ['an injected sidecar', web([init({ command: ['curl', 'localhost:3500/v1.0/state'] })], dapr()), 'calls sidecar "daprd"'],
    ['a secret of Vault\'s', web([init({ args: ['/vault/secrets/db'] })], vault()), 'reads /vault/secrets'],
    ['a native sidecar that reads one', web([sqlProxy(['--credentials-file=/vault/secrets/key'], { restartPolicy: 'Always' })], vault()), '"db-proxy" reads'],
  ],
});

test('an init container that seems to work on files is only INFO', () => {
  expect(infosOf(RULE, web([init({ ...DB, name: 'install-plugins' }), proxy]))).toHaveLength(1);
});
