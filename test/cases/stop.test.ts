import { annotated, DAPR, deployment, ISTIO, mentions, meshed, one, PLAIN, preStop, sample, served, sh, sleeps, SQL_PROXY } from './support';
import { Mesh } from '../../src';
import { app, workload } from '../support/neighbours';
import { leadingSleep, leadingSleep, proxyConfigOf } from '../support/synth';

const NO_DELAY = 'no-pre-stop-delay';
const NO_SIGNAL = 'stop-signal-not-delivered';
const SIDECAR_FIRST = 'sidecar-stops-before-app';
const CONFIG = 'proxy.istio.io/config';

const grace = (seconds) => ({ terminationGracePeriodSeconds: seconds });
const runs = (...command) => preStop({ exec: { command } });
const changed = (change, [first, ...others]: any[]) => [change(first), ...others];
const statefulSet = (fields) => workload('StatefulSet', { replicas: 2 }, { containers: [app(fields)] });

sample('dapr-stops-before-app', PLAIN, changed((web) => annotated(web, DAPR), served(sleeps(20))), (given) => {
  expect(given.found(SIDECAR_FIRST)).toEqual(one('WARNING', 'daprd'));
  const mended = given.applyDefaults();
  const blocked = parseInt(mended.pod.metadata.annotations['dapr.io/block-shutdown-duration']);
  expect(blocked).toBeGreaterThan(20);
  expect(blocked).toBeLessThanOrEqual(mended.pod.spec.terminationGracePeriodSeconds);
  expect(mended.found(SIDECAR_FIRST)).toEqual([]);
});

const bothDrains = 'terminationDrainDuration: 25s\nproxyMetadata: { EXIT_ON_ZERO_ACTIVE_CONNECTIONS: "true" }';

sample('drain-and-zero-connections', ISTIO, [meshed(deployment(), { [CONFIG]: bothDrains })], (given) => {
  expect(given.found('drain-setting-ignored')).toEqual(one('WARNING', 'terminationDrainDuration'));
  const mended = given.apply();
  expect(parseInt(proxyConfigOf(mended.pod).proxyMetadata.MINIMUM_DRAIN_DURATION)).toBeGreaterThanOrEqual(25);
  expect(mended.found('drain-setting-ignored')).toEqual([]);
});

sample('grace-period-on-container', PLAIN, served({ ...grace(100), ...sleeps(5) }), (given) => {
  expect(given.found('field-misplaced')).toEqual(one('WARNING', 'containers[0].terminationGracePeriodSeconds'));
  expect(given.withApp(grace(undefined)).withSpec(grace(100)).found('field-misplaced')).toEqual([]);
});

sample('gunicorn-timeout', PLAIN, served({ command: ['gunicorn', '--graceful-timeout=60', 'shop:app'] }, grace(60)), (given) => {
  const applied = given.apply();
  expect([applied.container().lifecycle, applied.found('app-timeout-exceeds-grace')]).toEqual([undefined, []]);
  expect(applied.warnings).toEqual([expect.stringMatching(/60 s.*\[default-dropped\]/)]);
  const roomy = given.withSpec(grace(70)).apply();
  expect([leadingSleep(roomy.container()), roomy.found('app-timeout-exceeds-grace')]).toEqual([5, []]);
});

const gateway = changed((web) => meshed(web, { [CONFIG]: undefined, 'inject.istio.io/templates': 'gateway' }), served({ name: 'istio-proxy', image: 'auto' }));

sample('istio-gateway', { ...PLAIN, mesh: Mesh.istio({ version: '1.27' }) }, gateway, (given) => {
  expect(given.found(NO_DELAY)).toEqual(one('WARNING'));
  const mended = given.apply();
  const delay = leadingSleep(mended.pod.spec.containers.find(({ name }) => name === 'istio-proxy'));
  expect(delay).toBe(5);
  expect(delay + parseInt(proxyConfigOf(mended.pod).terminationDrainDuration)).toBeLessThanOrEqual(mended.pod.spec.terminationGracePeriodSeconds);
  expect([NO_DELAY, 'drain-setting-ignored', 'proxy-stops-before-app'].flatMap((rule) => mended.found(rule))).toEqual([]);
});

sample('long-grace-short-drain', ISTIO, changed(meshed, served(runs('sleep', '5'), grace(60))), (given) => {
  expect(given.found('proxy-stops-before-app')).toEqual(one('WARNING', '5 s', '60 s'));
  expect(given.withAnnotations({ [CONFIG]: 'terminationDrainDuration: 55s' }).found('proxy-stops-before-app')).toEqual([]);
  expect(given.apply().found('proxy-stops-before-app')).toEqual([]);
});

sample('npm-as-pid-1', PLAIN, served({ command: ['npm', 'start'], ...sleeps(5) }), (given) => {
  expect(given.found(NO_SIGNAL)).toEqual(one('WARNING', 'npm'));
  expect(given.withApp({ command: ['node', 'server.js'] }).found(NO_SIGNAL)).toEqual([]);
});

sample('pipeline-as-pid-1', PLAIN, [statefulSet({ command: ['bash', '-c', 'queue serve | tee -a /data/queue.log'] })], (given) => {
  expect(given.found(NO_SIGNAL)).toEqual(one('WARNING', '"app"'));
  expect(given.withApp({ command: ['bash', '-c', 'exec queue serve >> /data/queue.log'] }).found(NO_SIGNAL)).toEqual([]);
});

sample('quit-then-sleep', PLAIN, served({ image: 'nginx:1.29', ...preStop({ exec: sh('nginx -s quit; sleep 15') }) }), (given) => {
  expect(given.found(NO_DELAY)).toEqual(one('WARNING'));
  const mended = given.apply();
  expect(leadingSleep(mended.container())).toBe(5);
  expect(mended.container().lifecycle.preStop.exec.command.at(-1)).toBe('nginx -s quit; sleep 15');
  expect(mended.found(NO_DELAY)).toEqual([]);

  const inOrder = given.withApp(preStop({ exec: sh('sleep 15; nginx -s quit') }));
  expect(inOrder.found(NO_DELAY)).toEqual([]);
  expect(inOrder.apply().container()).toEqual(inOrder.container());
});

sample('script-without-exec', PLAIN, [statefulSet(sh('mkdir -p /data/log\nqueue-server --dir /data\n'))], (given) => {
  for (const manifests of [given, given.apply()]) expect(manifests.found(NO_SIGNAL)).toEqual(one('(WARNING|INFO)', '"app"'));
  expect(given.withApp(sh('mkdir -p /data/log\nexec queue-server --dir /data\n')).found(NO_SIGNAL)).toEqual([]);
});

sample('shell-sleep-in-distroless', PLAIN, served({ image: 'gcr.io/distroless/static-debian12', command: ['/web'], ...preStop({ exec: sh('sleep 10') }) }), (given) => {
  expect(given.found('hook-cannot-run')).toEqual(one('WARNING', 'lifecycle.preStop'));
  const mended = given.apply();
  expect(mended.container().lifecycle).toEqual(sleeps(10).lifecycle);
  expect(mended.found('hook-cannot-run')).toEqual([]);
});

sample('sidekiq-timeout', PLAIN, [deployment({ containers: [app({ command: ['bundle', 'exec', 'sidekiq'], args: ['--timeout', '600'] })] })], (given) => {
  expect(given.found('app-timeout-exceeds-grace')).toEqual(one('WARNING', '600 s', '30 s'));
  const mended = given.apply();
  expect(mended.pod.spec.terminationGracePeriodSeconds).toBeGreaterThan(600);
  expect(mended.found('app-timeout-exceeds-grace')).toEqual([]);
});

sample('sql-proxy-stops-first', PLAIN, served(sleeps(15), {}, SQL_PROXY), (given) => {
  expect(given.found(SIDECAR_FIRST)).toEqual(one('WARNING', 'db-proxy'));
  const applied = given.apply();
  expect(leadingSleep(applied.container('db-proxy'))).toBeGreaterThanOrEqual(leadingSleep(applied.container()));

  const mended = given.applyDefaults();
  expect(mended.pod.spec.initContainers).toContainEqual(expect.objectContaining({ name: 'db-proxy', restartPolicy: 'Always' }));
  expect(mended.found(SIDECAR_FIRST)).toEqual([]);
});

sample('tool-without-sleep-hook', { ...PLAIN, kubernetesVersion: '1.30' }, served(), (given) => {
  expect(given.apply().container().lifecycle).toEqual(sleeps(5).lifecycle);
  const container = given.on({ avoidSleepHook: true }).apply().container();
  expect([Object.keys(container.lifecycle.preStop), leadingSleep(container)]).toEqual([['exec'], 5]);
});

sample('variable-in-exec-hook', PLAIN, served({ env: [{ name: 'DRAIN_SECONDS', value: '20' }], ...runs('sleep', '$(DRAIN_SECONDS)') }), (given) => {
  for (const manifests of [given, given.apply()]) expect(manifests.found('hook-cannot-run')).toEqual(one('WARNING', '$(DRAIN_SECONDS)'));
  expect(given.withApp(runs('sh', '-c', 'sleep $DRAIN_SECONDS')).found('hook-cannot-run')).toEqual([]);
});
