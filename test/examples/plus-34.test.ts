import { App } from 'cdk8s';
import { shop } from '../../examples/plus-34/app';
import { CLUSTERS } from '../../examples/plus-34/clusters';
import { captureWarnings, containerOf, names, templateOf } from '../support/synth';

const warnings = captureWarnings();

/** One cluster's objects of a kind, by construct id in lower case. */
function synth(cluster) {
  const objects = shop(new App(), 'shop', CLUSTERS[cluster]).toJson();
  return (kind, id) => objects.find((object) => object.kind === kind && object.metadata.name.startsWith(`shop-${id}`));
}

describe.each(Object.keys(CLUSTERS))('on the cluster "%s"', (cluster) => {
  test('the checks find nothing', () => {
    synth(cluster);
    expect(warnings()).toEqual([]);
  });

  test('what only cdk8s-plus-34 has comes through', () => {
    const find = synth(cluster);
    const queue = find('StatefulSet', 'queue');
    expect(queue.spec.volumeClaimTemplates).toEqual([{ metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '20Gi' } } } }]);
    expect(names(templateOf(queue).spec.volumes)).not.toContain('data');
    expect(containerOf(templateOf(find('Deployment', 'orders')), 'orders').readinessProbe.grpc).toEqual({ port: 50051 });
  });

  test('the sidecar, the ingress and the agent take its values', () => {
    const find = synth(cluster);
    expect(templateOf(find('Job', 'migrate')).spec.volumes).toContainEqual({ name: 'key', secret: { secretName: 'cloud-sql-key' } });
    expect(find('HorizontalPodAutoscaler', 'edge').spec.metrics[0].resource.target.averageUtilization).toBe(70);
    expect(templateOf(find('Deployment', 'edge')).spec.tolerations).toEqual([{ key: 'dedicated', operator: 'Equal', value: 'edge', effect: 'NoSchedule' }]);
    expect(names(templateOf(find('DaemonSet', 'agent')).spec.volumes)).toContain('logs');
  });
});

test('each cluster gets its own mechanism', () => {
  const pods = ['istio', 'plain', 'ambient'].map((cluster) => templateOf(synth(cluster)('Job', 'migrate')));
  expect(pods.map(({ spec }) => names(spec.containers))).toEqual([['cloud-sql-proxy', 'migrate', 'lifecycle-watcher'], ['migrate'], ['migrate']]);
  expect(pods.map(({ metadata }) => metadata.annotations?.['traffic.sidecar.istio.io/excludeOutboundPorts'])).toEqual(['3307', undefined, undefined]);
  expect(pods.map(({ metadata }) => metadata.labels['istio.io/dataplane-mode'])).toEqual([undefined, undefined, 'ambient']);
});
