import assert from 'node:assert/strict';
import { Duration } from 'cdk8s';
import { container } from './containers';
import { Hook, MeshAwareDeployment, Sidecar } from '../../../src';
import { bothModes, Scenario } from '../harness/scenario';
import { Trial } from '../harness/trial';

// A postStart hook races its own container, so the HTTP hooks call a sidecar, which is ready by then.
const PORT = 9001;

function deployment(t: Trial, apps: string[], preStopDelay: number): MeshAwareDeployment {
  return new MeshAwareDeployment(t.chart, 'web', {
    replicas: 1,
    preStopDelay: Duration.seconds(preStopDelay),
    shutdownTimeout: Duration.seconds(10),
    sidecars: [Sidecar.fromContainer(container('server', [`serve=${PORT}`, 'await-stop'], { portNumber: PORT }))],
    containers: apps.map(name => container(name, ['await-stop'])),
  });
}

/** The time of the one request with this method and path. */
function requestTime(t: Trial, request: string): number {
  const matches = t.journal.all('server request').filter(entry => entry.detail === request);
  assert.equal(matches.length, 1, `the number of "${request}" requests`);
  return matches[0].at;
}

export const HOOKS: Scenario[] = [
  {
    name: 'hooks: each kind runs on its own, at start and before the stop signal',
    variants: bothModes('none', 'istio'),
    async run(t) {
      const { lifecycle } = deployment(t, ['exec', 'get', 'post', 'sleep', 'last'], 0);
      lifecycle.addPostStart('exec', Hook.exec(['/app', 'post-start']));
      lifecycle.addPreStop('exec', Hook.exec(['/app', 'pre-stop']));
      lifecycle.addPostStart('get', Hook.httpGet('/hook/started', { port: PORT }));
      lifecycle.addPreStop('get', Hook.httpGet('/hook/stopping', { port: PORT }));
      lifecycle.addPostStart('post', Hook.httpPost('/hook/started', { port: PORT }));
      lifecycle.addPreStop('post', Hook.httpPost('/hook/stopping', { port: PORT }));
      lifecycle.addPostStart('sleep', Hook.sleep(Duration.seconds(3)));
      lifecycle.addPreStop('sleep', Hook.sleep(Duration.seconds(3)));
      await t.deploy();
      await t.podsReady(1);
      const deleted = Date.now();
      await t.deletePod();

      // The kubelet starts the next container only when a postStart hook has returned.
      const at = (name: string) => t.journal.first(name).at;
      t.journal.assertOrder('post-start exit', 'get start');
      assert.ok(requestTime(t, 'GET /hook/started') < at('post start'));
      assert.ok(requestTime(t, 'POST /hook/started') < at('sleep start'));
      assert.ok(at('last start') - requestTime(t, 'POST /hook/started') >= 3000);

      const beforeStop = (time: number, app: string) => assert.ok(deleted <= time && time < at(`${app} stop`), `the preStop hook of ${app}`);
      beforeStop(at('pre-stop exit'), 'exec');
      beforeStop(requestTime(t, 'GET /hook/stopping'), 'get');
      beforeStop(requestTime(t, 'POST /hook/stopping'), 'post');
      beforeStop(deleted + 3000, 'sleep');
    },
  },
  {
    name: 'hooks: several on one container run in order, after the delay',
    variants: bothModes('istio'),
    async run(t) {
      const { lifecycle } = deployment(t, ['app'], 2);
      const odd = ['two words', '', '$(HOME)', '$$'];
      lifecycle.addPreStop('app', Hook.exec(['/app', 'pre-stop', '--', ...odd]));
      lifecycle.addPreStop('app', Hook.httpGet('/hook/get', { port: PORT }));
      lifecycle.addPreStop('app', Hook.sleep(Duration.seconds(1)));
      lifecycle.addPreStop('app', Hook.httpPost('/hook/post', { port: PORT }));
      await t.deploy();
      await t.podsReady(1);
      const deleted = Date.now();
      await t.deletePod();

      const exec = t.journal.first('pre-stop start');
      assert.deepEqual(exec.detail.arguments, odd);
      assert.ok(deleted + 2000 <= exec.at);
      assert.ok(exec.at < requestTime(t, 'GET /hook/get'));
      assert.ok(requestTime(t, 'GET /hook/get') + 1000 <= requestTime(t, 'POST /hook/post'));
      assert.ok(requestTime(t, 'POST /hook/post') < t.journal.first('app stop').at);
    },
  },
];
