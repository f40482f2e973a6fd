import { Duration } from 'cdk8s';
import { MeshAwareDeployment, MeshAwareJob, Sidecar } from '../../src';
import { chartFor, LEGACY, NATIVE, podOf, proxyConfigOf } from '../support/synth';

const props = {
  metadata: { name: 'web' },
  containers: [{ name: 'app', image: 'example/app', command: ['/app'] }],
  sidecars: [Sidecar.fromContainer({ name: 'logs', image: 'example/logs', command: ['/logs'], portNumber: 2020 })],
};

test('a legacy Deployment', () => {
  expect(new MeshAwareDeployment(chartFor(LEGACY), 'Web', { ...props, waitForApiServer: true }).lifecycle.explain()).toBe(`\
Deployment web on Kubernetes 1.25, with Istio 1.18
Mode: legacy, because Istio 1.18 injects a legacy proxy here.

Start
  1. istio-proxy is ready
  2. logs is ready
  3. the API server answers
  4. app starts

Shutdown: grace period 50 s = delay 5 + app 30 + sidecars 10 + margin 5
    0 s  app keeps serving, until 5 s at most
    0 s  logs keeps running, until 35 s at most
    0 s  istio-proxy carries traffic, until 40 s at most
    5 s  app shuts down, until 35 s at most
   35 s  logs shuts down, until 40 s at most
   40 s  istio-proxy shuts down, until 45 s at most
   50 s  whatever still runs is killed

Limits
  If the proxy or a sidecar is not ready in time, the app starts anyway.
`);
});

test('a Job says how it ends, and a native one states its limit', () => {
  const explain = (target) => new MeshAwareJob(chartFor(target), 'Web', { ...props, initContainers: [{ name: 'setup', image: 'x' }] }).lifecycle.explain();
  expect(explain(LEGACY)).toContain('a watcher stops logs (SIGTERM), then istio-proxy (POST /quitquitquit on port 15020)');
  expect(explain(LEGACY)).toMatch(/1\. setup has finished\n.*istio-proxy[^]*Warnings\n.*"setup"/);
  expect(explain(NATIVE)).toMatch(/Mode: native, because Kubernetes 1.34[^]*2\. logs is ready\n.*setup[^]*the kubelet stops[^]*activeDeadline/);
});

test('the text and the diagram show the numbers in the YAML, which they leave as it is', () => {
  const web = new MeshAwareDeployment(chartFor(LEGACY), 'Web', { ...props, preStopDelay: Duration.seconds(12), terminationGracePeriod: Duration.seconds(90) });
  const pod = podOf(web);
  const drain = parseInt(proxyConfigOf(pod).terminationDrainDuration, 10);
  expect(web.lifecycle.explain()).toContain(`istio-proxy carries traffic, until ${drain} s`);
  expect(web.lifecycle.diagram()).toMatch(new RegExp(`^gantt\n[^]*legacy mode[^]*istio-proxy → logs → app[^]*keeps serving 0-12 s[^]*carries traffic 0-${drain} s[^]*:crit, 0, 90s`));
  expect(podOf(web)).toEqual(pod);
});
