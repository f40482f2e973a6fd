import { infosOf, ruleTable } from './rule-table';
import { app, workload } from '../support/neighbours';
import { LEGACY } from '../support/synth';

const RULE = 'job-never-completes';
const beside = (image, fields = {}, task = {}, pod = {}) => [workload('Job', {}, { containers: [app({ command: ['/task'], ...task }), { name: 'other', image, ...fields }], ...pod })];
const alone = (task, pod = {}) => [workload('Job', {}, { containers: [app(task)], ...pod })];

ruleTable(RULE, {
  valid: [
    ['a daemon\'s image that runs a client', beside('redis:7', { args: ['redis-cli', 'ping'] })],
    ['a daemon\'s image with a script', beside('postgres:17', { command: ['sh', '-c', 'pg_dump'] })],
    ['a shipper that ends with its input', beside('fluent/fluent-bit', { args: ['-p', 'exit_on_eof=true'] })],
    ['Docker\'s client', beside('docker:27-cli')],
    ['a daemon that is the only container', alone({ image: 'nginx' })],
    ['a task that shuts the daemon down', beside('redis', {}, { command: ['sh', '-c', '/task; redis-cli shutdown'] })],
    ['a task that kills the daemon', beside('redis', {}, { command: ['sh', '-c', '/task; pkill redis'] }, { shareProcessNamespace: true })],
    ['a Job that kills its proxy in the node\'s processes', alone({ command: ['sh', '-c', '/task; pkill pilot-agent'] }, { hostPID: true }), LEGACY],
    ['a Job that kills its proxy through kubectl', alone({ command: ['sh', '-c', '/task; kubectl exec $HOSTNAME -c istio-proxy -- kill 1'] }), LEGACY],
  ],
  invalid: [
    ['a log shipper', beside('cr.fluentbit.io/fluent/fluent-bit:3.1'), '"other" is a log shipper', 'spec.template.spec.containers[1]'],
    ['a collector', beside('amazon/aws-xray-daemon'), 'is a collector'],
    ['a pooler', beside('edoburu/pgbouncer'), 'is a connection pooler'],
    ['a cache with flags', beside('redis:7', { args: ['--maxmemory', '1gb'] }), 'is a cache'],
    ['a cache by its program', beside('redis:7', { command: ['redis-server'] }), 'is a cache'],
    ['a proxy', beside('envoyproxy/envoy:v1.31'), 'is a proxy'],
    ['Docker', beside('docker:27-dind'), 'is Docker\'s daemon'],
  ],
});

test('a script that we cannot see may kill the proxy where the pod shares its processes, so that is INFO', () => {
  expect(infosOf(RULE, alone({ command: ['/scripts/run.sh'] }, { shareProcessNamespace: true }), LEGACY)).toHaveLength(1);
});

test('a CronJob that forbids concurrent runs needs a deadline', () => {
  const cron = (jobSpec) => [{ apiVersion: 'batch/v1', kind: 'CronJob', spec: { concurrencyPolicy: 'Forbid', jobTemplate: { spec: { ...workload('Job').spec, ...jobSpec } } } }];
  expect(infosOf('job-has-no-deadline', cron({}))).toEqual([expect.stringContaining('blocks all later ones')]);
  expect(infosOf('job-has-no-deadline', cron({ activeDeadlineSeconds: 600 }))).toEqual([]);
});
