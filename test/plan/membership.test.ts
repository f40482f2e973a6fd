import { Mesh, MeshAwareJob, PodLifecycle } from '../../src';
import { chartWith, CUSTOM_MESH, KUMA, namespace, proxyConfig, withApp } from '../checks/support';
import { appliedPod, captureWarnings, chartFor, containerOf, LEGACY, manifest, names, podOf, synth, templateOf } from '../support/synth';

const warnings = captureWarnings();

const commandOf = (pod, name) => containerOf(pod, name).command.join(' ');

test('a Job in a Namespace that refuses injection waits for no proxy, and is told', () => {
  const chart = chartWith(LEGACY, manifest('Job'), namespace({ labels: { 'istio-injection': 'disabled' } }));
  PodLifecycle.apply(chart);
  expect(templateOf(synth(chart)[0]).spec.containers).toEqual(templateOf(manifest('Job')).spec.containers);
  expect(warnings()).toEqual([expect.stringMatching(/Namespace "shop" keeps the pod out.*proxy-not-injected/)]);
});

test('a moved port is the one that a Job calls', () => {
  const linkerd = { kubernetesVersion: '1.27', mesh: Mesh.linkerd({ version: '2.14' }) };
  const pod = appliedPod(linkerd, manifest('Job', {}, { annotations: { 'config.linkerd.io/admin-port': '4999' } }));
  expect([commandOf(pod, 'app'), commandOf(pod, 'lifecycle-watcher')]).toEqual([expect.stringContaining(':4999/ready'), expect.stringContaining('4999 /shutdown')]);
  expect(commandOf(appliedPod(LEGACY, manifest('Job', {}, proxyConfig('statusPort: 15999'))), 'lifecycle-watcher')).toContain('15999 /quitquitquit');
});

test('an istio-proxy that is already native needs no wrapper', () => {
  const proxy = { name: 'istio-proxy', image: 'istio/proxyv2:1.22.0', restartPolicy: 'Always' };
  const pod = appliedPod({ kubernetesVersion: '1.30', mesh: Mesh.istio({ version: '1.22' }) }, manifest('Job', { initContainers: [proxy] }));
  expect([pod.spec.initContainers, commandOf(pod, 'app'), names(pod.spec.containers)]).toEqual([[proxy], '/app', ['app']]);
});

test('explain() promises no hold that a custom mesh lacks', () => {
  const explain = (holdAnnotations) => {
    const mesh = Mesh.custom({ ...CUSTOM_MESH, proxy: { ...CUSTOM_MESH.proxy, holdAnnotations } });
    return PodLifecycle.apply(chartWith({ kubernetesVersion: '1.25', mesh }, manifest('Deployment'))).lifecycles[0].explain();
  };
  expect(explain(undefined)).toMatch(/acme-proxy has been started; nothing waits for it[^]*This mesh cannot make the app wait/);
  expect(explain({ 'acme.io/hold': 'yes' })).toContain('acme-proxy is ready');
});

test.each(['no', 'off'])('an opt-out spelt "%s" gets the form that Istio is sure to read', (value) => {
  expect(appliedPod(LEGACY, manifest('Job', {}, { annotations: { 'sidecar.istio.io/inject': value } })).metadata.labels['sidecar.istio.io/inject']).toBe('false');
});

describe('Kuma', () => {
  test('a default pod names a token for the proxy, and lets kuma-init run as root', () => {
    const { metadata, spec } = podOf(new MeshAwareJob(chartFor(KUMA), 'Job', { containers: [{ image: 'example/app', command: ['/app'] }] }));
    const volume = spec.volumes.find(({ name }) => name === metadata.annotations['kuma.io/service-account-token-volume']);
    expect(volume.projected.sources[0]).toHaveProperty('serviceAccountToken');
    expect(spec.securityContext).not.toHaveProperty('runAsNonRoot');
    expect([...spec.initContainers, ...spec.containers].map(({ securityContext }) => securityContext.runAsNonRoot)).toEqual([true, true]);
  });

  test('a pod on the host\'s network is opted out by label, since Kuma would inject it', () => {
    expect(appliedPod(KUMA, withApp('DaemonSet', {}, { hostNetwork: true })).metadata.labels['kuma.io/sidecar-injection']).toBe('disabled');
  });
});
