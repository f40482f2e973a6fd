import { cli, findings, JOB, LEGACY, NO_MESH, useScratchFolder, WEB, write } from './support';

useScratchFolder();

const INJECTED = `apiVersion: v1
kind: Pod
metadata: {name: report, annotations: {sidecar.istio.io/status: '{"containers":["istio-proxy"]}'}}
spec:
  restartPolicy: Never
  containers: [{name: app, image: example/report, command: [/report]}, {name: istio-proxy, image: "istio/proxyv2:1.20.3"}]
`;

test('a hung Job is shown with no watcher, and with its findings where they strike', async () => {
  expect((await cli(['explain', '--as-is', ...LEGACY], JOB)).stdout).toBe(`\
Job migrate on Kubernetes 1.25, with Istio 1.18

Start
  1. istio-proxy has been started; nothing waits for it
  2. app starts
  ! Nothing holds container "app" until istio-proxy is ready, so its first connections may be refused. [app-starts-before-proxy]

Completion
  Once every app container has ended, the pod runs until something stops istio-proxy.
  ! Nothing in the manifest stops istio-proxy when the app ends, so the pod keeps running. [job-never-completes]

Shutdown: grace period 30 s
    0 s  app gets SIGTERM and shuts down, until 30 s at most
    0 s  istio-proxy gets SIGTERM and drains, until 5 s at most
   30 s  whatever still runs is killed
`);
});

test('the output of apply is shown with its watcher', async () => {
  const { stdout } = await cli(['explain', '--as-is', ...LEGACY], (await cli(['apply', ...LEGACY], JOB)).stdout);
  expect(stdout).toMatch(/istio-proxy is ready[^]*a watcher stops istio-proxy\./);
  expect(stdout).not.toContain('!');
});

test('a finding stands at its second, in the text and in the diagram', async () => {
  expect((await cli(['explain', '--as-is', ...NO_MESH], WEB)).stdout).toMatch(/ 0 s {2}app runs its preStop hook, until 30 s.*\n +30 s {2}! .*\[pre-stop-exceeds-grace\]/);
  expect((await cli(['explain', '--as-is', '--diagram', ...NO_MESH], WEB)).stdout).toContain('finding pre-stop-exceeds-grace :crit, milestone, 30, 0s');
});

test.each([['1.27', '1.20'], ['1.34', '1.28']])('a proxy that is injected already counts as it is, on %s with Istio %s', async (kubernetes, istio) => {
  const all = await findings(['--kubernetes', kubernetes, '--mesh', `istio@${istio}`], INJECTED);
  // No annotation changes a proxy that is there, so making it native is no fix.
  expect(all).toContainEqual(expect.objectContaining({ ruleId: 'job-never-completes', severity: 'WARNING' }));
  expect(all.find(({ ruleId }) => ruleId === 'job-never-completes').fixable).not.toBe('safe');
});

test('a second run on one file, without its Namespace, takes nothing out', async () => {
  const namespace = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {istio-injection: enabled}}\n';
  write({ 'namespace.yaml': namespace, 'job.yaml': JOB.replace('sidecar.istio.io/inject: "true"', 'app: migrate') });
  expect((await cli(['apply', '--write', '.', ...LEGACY])).stderr).toContain('Changed 1 of 1');
  expect(await cli(['apply', '--diff', 'job.yaml', ...LEGACY])).toMatchObject({ stdout: '', stderr: expect.stringContaining('An earlier run went by Namespace/shop') });
});
