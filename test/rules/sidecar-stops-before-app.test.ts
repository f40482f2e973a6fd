import { findingsOf, infosOf, ruleTable } from './rule-table';
import { preStop, sh, sleeps } from '../checks/support';
import { app } from '../support/neighbours';
import { alloyDbProxy, consul, dapr, env, openTelemetry, pods, sqlProxy, vault } from '../support/sidecars';

const RULE = 'sidecar-stops-before-app';
const beside = (sidecar, fields: object = sleeps(15), annotations = {}) => [pods('Deployment', [app(fields), sidecar], annotations)];
const injected = (annotations, seconds = 20) => [pods('Deployment', [app(preStop({ sleep: { seconds } }))], annotations)];
const cache = (fields = {}) => ({ name: 'cache', image: 'example/cache', ports: [{ containerPort: 6379 }], ...fields });
const USES_CACHE = { ...sleeps(15), ...env({ CACHE: 'redis://localhost:6379/0' }) };

ruleTable(RULE, {
  valid: [
    ['a longer sleep', beside(sqlProxy([], preStop({ sleep: { seconds: 25 } })))],
    ['the proxy\'s own delay', beside(sqlProxy(['--min-sigterm-delay=25s']))],
    ['a hook that waits for the app', beside(sqlProxy([], preStop({ exec: sh('while nc -z localhost 8080; do sleep 1; done') })))],
    ['a native sidecar', [pods('Deployment', [app(sleeps(15))], {}, { initContainers: [sqlProxy([], { restartPolicy: 'Always' })] })]],
    ['the proxy by itself', [pods('Deployment', [sqlProxy()])]],
    ['a Job', [pods('Job', [app(sleeps(15)), sqlProxy()])]],
    ['Dapr that blocks its shutdown', injected(dapr({ 'block-shutdown-duration': '30s' }))],
    ['native Dapr', injected(dapr({ 'enable-native-sidecar': 'true' }))],
    ['Consul within its 30 s', injected(consul())],
    ['a Vault Agent that only writes files', injected(vault())],
    ['a collector', injected(openTelemetry())],
    ['a container that the app does not call', beside(cache())],
    ['a port that only starts the same', beside(cache({ ports: [{ containerPort: 637 }] }), USES_CACHE)],
    ['a container with the same delay', beside(cache(sleeps(15)), USES_CACHE)],
    ['a container with a delay of its own', beside(cache({ args: ['--shutdown-delay=20s'] }), USES_CACHE)],
  ],
  invalid: [
    ['Cloud SQL', beside(sqlProxy()), 'as soon as the pod is deleted, while container "app" goes on serving for 15 s', 'spec.template.spec.containers[1].lifecycle.preStop'],
    ['AlloyDB with too short a delay', beside(alloyDbProxy(['--min-sigterm-delay', '10s'])), 'stops 10 s after'],
    ['a worker with a stated time', beside(sqlProxy(), { command: ['sidekiq', '-t', '25'] }), 'may work for 25 s more'],
    ['Dapr', injected(dapr()), '"daprd"', 'spec.template.metadata.annotations'],
    ['Dapr that only finishes its calls', injected(dapr({ 'graceful-shutdown-seconds': '60' })), '"daprd"'],
    ['Consul past its 30 s', injected(consul(), 40), 'stops 30 s after'],
    ['a Vault Agent that revokes the app\'s leases', injected(vault({ 'agent-revoke-on-shutdown': 'true' })), 'stops 5 s after'],
    ['a container that the app calls', beside(cache(), USES_CACHE), 'Container "cache" stops as soon as'],
    ['PHP-FPM', beside({ name: 'php', image: 'php:8.3-fpm-alpine' }), 'Container "php"'],
    ['a declared sidecar', beside(cache(), sleeps(15), { 'cdk8s-lifecycle/sidecars': '[{"name":"cache"}]' }), 'Container "cache"'],
  ],
});

test.each([
  ['a sidecar that stops together with the app', beside(sqlProxy(), {})],
  ['one that still serves its open connections', beside(sqlProxy(['--max-sigterm-delay=30s']))],
])('%s is reported only on request', (_title, objects) => {
  expect(findingsOf(RULE, objects)).toEqual([]);
  expect(infosOf(RULE, objects)).toEqual([expect.stringContaining('"db-proxy"')]);
});
