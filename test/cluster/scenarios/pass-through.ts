import assert from 'node:assert/strict';
import { rawContainer } from './containers';
import { plainJob } from './plain';
import { PodLifecycle } from '../../../src';
import * as api from '../harness/api';
import { bothModes, Scenario } from '../harness/scenario';
import { until } from '../harness/wait';

const LITERAL = ['two words', '', "it's", '"quoted"', 'line\nbreak', '*', '-n', '$HOME', '`id`', 'back\\slash', '; exit 3', 'naïve ✓'];

/** What the user writes, and what the kubelet makes of it. */
const EXPANDED = { '$(GREETING)': 'hello world', '$$(GREETING)': '$(GREETING)', '$(UNSET)': '$(UNSET)', 'a$$b': 'a$b' };

export const PASS_THROUGH: Scenario[] = [
  {
    name: 'pass-through: odd arguments, stdin and $(VAR) arrive unchanged',
    variants: bothModes('istio'),
    async run(t) {
      const app = rawContainer('app', ['read-line', '--', '$(GREETING)'], {
        args: [...LITERAL, ...Object.keys(EXPANDED)],
        env: [{ name: 'GREETING', value: 'hello world' }],
        stdin: true,
      });
      PodLifecycle.apply(plainJob(t, { containers: [app] }, {}));
      await t.deploy();

      const { pod, detail } = await t.happened('app start');
      assert.deepEqual(detail.arguments, ['hello world', ...LITERAL, ...Object.values(EXPANDED)]);
      assert.equal(detail.ignoresInt, false);

      await until('the app to be reported as running', async () => (await t.status('app'))?.state.running);
      await api.execute('kubectl', ['attach', '--stdin', '--namespace', t.name, pod, '--container', 'app'], ' a  line \\ $X\n');
      assert.equal(await t.jobOutcome(), 'Complete');
      assert.deepEqual(t.journal.details('app stdin'), [' a  line \\ $X\n']);
      t.journal.assertOrder('app exit', 'proxy stop');
    },
  },
];
