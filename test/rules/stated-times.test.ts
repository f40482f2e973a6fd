import { findingsOf } from './rule-table';
import { sh, withApp } from '../checks/support';
import { env } from '../support/sidecars';

const running = (fields) => [withApp('Deployment', fields)];

test.each([
  ['JAVA_OPTS beats JAVA_TOOL_OPTIONS', { JAVA_TOOL_OPTIONS: 10, JAVA_OPTS: 90 }, undefined, 1],
  ['JAVA_OPTS beats JDK_JAVA_OPTIONS', { JDK_JAVA_OPTIONS: 90, JAVA_OPTS: 10 }, undefined, 0],
  ['_JAVA_OPTIONS beats them all', { _JAVA_OPTIONS: 90, JAVA_OPTS: 10 }, undefined, 1],
  ['java itself does not read JAVA_OPTS', { JAVA_OPTS: 90 }, ['java', '-jar', 'app.jar'], 0],
])('%s', (_title, seconds, command, count) => {
  const options = Object.entries(seconds).map(([name, value]) => [name, `-Dspring.lifecycle.timeout-per-shutdown-phase=${value}s`]);
  expect(findingsOf('app-timeout-exceeds-grace', running({ command, ...env(Object.fromEntries(options)) }))).toHaveLength(count);
});

test('php-fpm\'s setting is found after a line break in printf', () => {
  const script = 'printf "[global]\\nprocess_control_timeout = 90s\\n" > /etc/fpm.conf; exec php-fpm';
  expect(findingsOf('app-timeout-exceeds-grace', running(sh(script)))).toMatchObject([{ message: expect.stringContaining('90 s') }]);
});
