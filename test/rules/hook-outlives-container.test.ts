import { infosOf, ruleTable } from './rule-table';
import { preStop, sh, withApp } from '../checks/support';

const RULE = 'hook-outlives-container';
const hook = (script, pod = {}) => [withApp('Deployment', preStop({ exec: sh(script) }), pod)];

ruleTable(RULE, {
  valid: [
    ['a stop at the end', hook('sleep 5; /deregister; nginx -s quit')],
    ['a line for the log after it', hook('kill -TERM 1; echo stopped')],
    ['a kill of another process', hook('pkill helper; sleep 5')],
    ['a signal that stops nothing', hook('kill -USR2 1; sleep 5')],
    ['a second try', hook('nginx -s quit || /force-stop')],
    ['process 1 of a shared process namespace', hook('kill 1; sleep 5', { shareProcessNamespace: true })],
  ],
  invalid: [
    ['a sleep that was meant as the delay', hook('nginx -s quit; sleep 15'), 'and then waits', 'spec.template.spec.containers[0].lifecycle.preStop'],
    ['work after a kill of process 1', hook('sleep 5; kill -TERM 1; /upload-logs'), 'and then runs "upload-logs"'],
    ['a kill by the program\'s name', hook('pkill app && curl -X DELETE registry/me'), 'and then runs "curl"'],
  ],
});

test.each(['nginx -s quit; while pgrep nginx; do sleep 1; done', 'sleep 5; nginx -s quit; sleep 20'])('%s only waits for the exit, and is INFO', (script) => {
  expect(infosOf(RULE, hook(script))).toHaveLength(1);
});
