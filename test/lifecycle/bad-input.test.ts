import { Cron, Duration } from 'cdk8s';
import { EnvValue, RestartPolicy } from 'cdk8s-plus-27';
import { BackoffConfiguredAgent, ClusterTarget, Hook, Mesh, MeshAwareCronJob, MeshAwareDeployment, MeshAwareJob, Sidecar, SidecarMode } from '../../src';
import { captureWarnings, chartFor, LEGACY, NATIVE, NATIVE_NO_MESH, synth } from '../support/synth';

const warnings = captureWarnings();

const s = Duration.seconds;
const main = { image: 'example/app', command: ['/app'] };
const make = (Construct, props = {}) => (chart) => new Construct(chart, 'It', { containers: [main], ...props });
const job = (props = {}) => make(MeshAwareJob, props);
const agent = (props = {}) => make(BackoffConfiguredAgent, props);
const withMesh = (mesh) => ({ ...NATIVE, mesh });
const withHook = (name, hook) => (chart) => job()(chart).lifecycle.addPreStop(name, hook);

test.each([
  ['no target', undefined, job(), /No ClusterTarget.*attachTo/],
  ['no mesh', { kubernetesVersion: '1.34' }, job(), /has no mesh.*Mesh\.none/],
  ['NATIVE before 1.28', { ...NATIVE_NO_MESH, kubernetesVersion: '1.27', sidecarMode: SidecarMode.NATIVE }, job(), /1\.27 has no native sidecars.*AUTO/],
  ['NATIVE on a legacy install', { ...withMesh(Mesh.istio({ version: '1.22' })), sidecarMode: SidecarMode.NATIVE }, job(), /injects a legacy proxy.*nativeSidecars/],
  ['a native install on an old Kubernetes', { ...LEGACY, mesh: Mesh.istio({ version: '1.19', nativeSidecars: true }) }, job(), /1\.25 has no native/],
  ['a legacy Job with no command', LEGACY, job({ containers: [{ image: 'x', args: ['a'] }] }), /"main" has no command.*Set command.*native sidecars/],
  ['a legacy Job sidecar that nothing can stop', LEGACY, job({ sidecars: [Sidecar.fromContainer({ name: 'db', image: 'x' })] }), /"db" has no command.*quitEndpoint/],
  ['a Job that always restarts', NATIVE, job({ restartPolicy: RestartPolicy.ALWAYS }), /Always.*Never or OnFailure/],
  ['a short grace period', NATIVE, job({ terminationGracePeriod: s(5), preStopDelay: s(10) }), /At 5 s.*preStopDelay 10 s/],
  ['two unnamed containers', NATIVE, job({ containers: [main, main] }), /Duplicate container name "main"/],
  ['a sidecar named like the app', NATIVE, job({ sidecars: [Sidecar.fromContainer({ name: 'main', image: 'x' })] }), /Duplicate container name "main"/],
  ['two sidecars of one name', NATIVE, job({ sidecars: ['x', 'y'].map((image) => Sidecar.fromContainer({ name: 'a', image })) }), /Duplicate container name "a"/],
  ['a container named like a helper', LEGACY, job({ containers: [{ ...main, name: 'lifecycle-watcher' }] }), /Duplicate container name "lifecycle-watcher"/],
  ['a sidecar with no name', NATIVE, job({ sidecars: [Sidecar.fromContainer({ image: 'x' })] }), /has no name/],
  ['a sidecar that is not there', NATIVE, job({ sidecars: [Sidecar.fromName('db')] }), /names no container. The pod has "main"/],
  ['no app', NATIVE, job({ sidecars: [Sidecar.fromName('main')] }), /has no app/],
  ['a bad Cloud SQL instance', NATIVE, job({ sidecars: [Sidecar.cloudSqlProxy({ instances: ['db'] })] }), /project:region:instance/],
  ['a hook for another container', NATIVE, withHook('web', Hook.sleep(s(1))), /container "web".*Use one of "main"/],
  ['an HTTP hook with no port', NATIVE, withHook('main', Hook.httpPost('/x')), /has no port/],
  ['an empty command', NATIVE, withHook('main', Hook.exec([])), /has no command/],
  ['hostNetwork', NATIVE, job({ hostNetwork: true }), /hostNetwork.*inMesh: false/],
  ['an agent on the host network in the mesh', NATIVE, agent({ hostNetwork: true, inMesh: true }), /hostNetwork/],
  ['kube-system', NATIVE, job({ metadata: { namespace: 'kube-system' } }), /never injects.*"kube-system"/],
  ['proxy settings outside the mesh', NATIVE, job({ inMesh: false, proxy: { drainDuration: s(5) } }), /outside the mesh/],
  ['a setting that the mesh lacks', withMesh(Mesh.linkerd({ version: '2.14' })), job({ proxy: { exitOnZeroConnections: true } }), /"exitOnZeroConnections".*Linkerd/],
  ['a bare address for a CIDR', NATIVE, job({ proxy: { excludeOutboundCidrs: ['10.0.0.1'] } }), /not a CIDR/],
  ['a port out of range', NATIVE, job({ proxy: { excludeOutboundPorts: [70000] } }), /70000, which is not a port/],
  ['a fraction of a second', NATIVE, job({ preStopDelay: Duration.millis(1500) }), /preStopDelay is 1\.5 s/],
  ['a number for a Duration', NATIVE, job({ preStopDelay: 5 }), /not a Duration/],
  ['a zero startupTimeout', NATIVE, job({ startupTimeout: s(0) }), /startupTimeout is 0 s/],
  ['a fractional backoff', NATIVE, agent({ backoff: { baseDelay: Duration.millis(500) } }), /baseDelay is 0\.5 s/],
  ['a zero backoff', NATIVE, agent({ backoff: { maxDelay: s(0) } }), /maxDelay is 0 s/],
  ['a backoff base above its max', NATIVE, agent({ backoff: { baseDelay: s(200) } }), /above its maxDelay/],
  ['a backoff variable with another value', NATIVE, agent({ containers: [{ ...main, envVariables: { KUBE_CLIENT_BACKOFF_BASE: EnvValue.fromValue('2') } }] }), /BASE to "2"/],
  ['a time zone before 1.25', { ...LEGACY, kubernetesVersion: '1.24' }, make(MeshAwareCronJob, { schedule: Cron.daily(), timeZone: 'Etc/UTC' }), /timeZone.*1\.25/],
  ['a long name', NATIVE, make(MeshAwareCronJob, { schedule: Cron.daily(), metadata: { name: 'a'.repeat(53) } }), /may have 52/],
  ['negative parallelism', NATIVE, job({ parallelism: -1 }), /parallelism is -1/],
  ...['2.0', '1', 'latest', 'stable-1.28', '1.x'].map((version) => [`Istio ${version}`, withMesh(Mesh.istio({ version })), job(), /Istio has no version/]),
  ['Istio 1.15', withMesh(Mesh.istio({ version: '1.15' })), job(), /older than 1\.16/],
  ['a bad revision', withMesh(Mesh.istio({ version: '1.28', revision: '1.28' })), job(), /cannot be an Istio revision/],
  ...['edge-25.13.1', 'edge-2.18', '25.10.2', 'stable-25.1.1'].map((version) => [`Linkerd ${version}`, withMesh(Mesh.linkerd({ version })), job(), /Linkerd has no version/]),
  ['Kuma 1.8', withMesh(Mesh.kuma({ version: '1.8' })), job(), /Kuma has no version/],
] as any[][])('%s fails at synth with the path, the cause and the fix', (_name, target, declare, cause) => {
  const chart = chartFor(target);
  declare(chart);
  expect(() => synth(chart)).toThrow(/^shop\/It: .+ Fix: .+/);
  expect(() => synth(chart)).toThrow(cause);
});

test('a mesh outside its Kubernetes range is one warning, however many workloads and renders there are', () => {
  const chart = chartFor({ kubernetesVersion: '1.25', mesh: Mesh.istio({ version: '1.28' }) });
  ['A', 'B'].forEach((id) => new MeshAwareDeployment(chart, id, { containers: [main] }));
  synth(chart);
  synth(chart);
  expect(warnings()).toEqual([expect.stringContaining('shop/A: Istio 1.28 supports Kubernetes 1.30 to 1.34, and the target is 1.25')]);
});

test('a second, different target on one scope is an error', () => {
  const chart = chartFor(NATIVE);
  new ClusterTarget({ ...NATIVE, mesh: Mesh.istio({ version: '1.28' }) }).attachTo(chart);
  expect(() => new ClusterTarget(LEGACY).attachTo(chart)).toThrow(/^shop: Another ClusterTarget/);
});
