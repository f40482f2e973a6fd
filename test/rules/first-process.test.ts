import { infosOf, ruleTable } from './rule-table';
import { LifecycleChecks } from '../../src';
import { chartWith, sh, withApp } from '../checks/support';
import { env } from '../support/sidecars';
import { NATIVE_NO_MESH } from '../support/synth';

const RULE = 'stop-signal-not-delivered';
const running = (fields, pod = {}) => [withApp('Deployment', fields, pod)];
const CELERY = { command: ['dumb-init', '--', '/entrypoint'], args: ['bash', '-c', 'exec airflow celery worker'] };

ruleTable(RULE, {
  valid: [
    ['Celery under a dumb-init that signals only its child', running({ ...CELERY, ...env({ DUMB_INIT_SETSID: '0' }) })],
    ['Celery with threads', running({ command: ['tini', '-g', '--', 'celery', 'worker', '--pool=threads'] })],
    ['another server under dumb-init', running({ command: ['dumb-init', 'node', 'server.js'] })],
  ],
  invalid: [
    ['Celery under dumb-init', running(CELERY), 'running tasks are signalled too'],
    ['Celery under tini -g', running({ command: ['tini', '-g', '--', 'celery', '-A', 'shop', 'worker'] }), 'running tasks are signalled too'],
    ['a script under a dumb-init that signals only its child', running({ command: ['dumb-init', 'dash', '-c', '/server'], ...env({ DUMB_INIT_SETSID: '0' }) }), 'without exec'],
  ],
});

test('a loop is told to set a trap, and is not given an exec that would run it once', () => {
  const chart = chartWith(NATIVE_NO_MESH, ...running(sh('while true; do gsutil cp a b; sleep 45; done')));
  const [finding] = LifecycleChecks.run(chart, { includeInfo: true });
  expect([finding.ruleId, finding.fixable, finding.fix]).toEqual([RULE, undefined, expect.stringMatching(/^Set a trap/)]);
});

test.each([
  [{ command: ['sleep', 'infinity'] }, {}, 1],
  [sh('tail -f /dev/null'), {}, 1],
  [sh('trap "exit 0" TERM; sleep infinity & wait'), {}, 0],
  [{ command: ['tini', '--', 'sleep', 'infinity'] }, {}, 0],
  [{ command: ['sleep', 'infinity'] }, { shareProcessNamespace: true }, 0],
])('%j with %j as the first process gives %d INFO', (fields, pod, count) => {
  expect(infosOf(RULE, running(fields, pod))).toHaveLength(count);
});
