import { findingsOf, infosOf, ruleTable } from './rule-table';
import { app, ingress, service, workload } from '../support/neighbours';
import { NATIVE_NO_MESH } from '../support/synth';

const on = (kubernetesVersion) => ({ ...NATIVE_NO_MESH, kubernetesVersion });
const mounting = (spec, ...others) => [
  workload('Deployment', {}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] }),
  { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], ...spec } },
  ...others,
];
const volume = (spec) => ({ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'pv' }, spec });
const storageClass = (name, provisioner) => ({ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name }, provisioner });

ruleTable('rollout-deadlocks', {
  valid: [
    ['a claim on NFS', mounting({ volumeName: 'pv' }, volume({ nfs: { server: 'files' } }))],
    ['a claim on a file system\'s CSI driver', mounting({ volumeName: 'pv' }, volume({ csi: { driver: 'efs.csi.aws.com' } }))],
    ['a claim of a class that provisions files', mounting({ storageClassName: 'shared' }, storageClass('shared', 'file.csi.azure.com'))],
    ['a claim of a class that is named for NFS', mounting({ storageClassName: 'nfs-client' })],
  ],
  invalid: [
    ['a claim on a disk', mounting({ volumeName: 'pv' }, volume({ csi: { driver: 'ebs.csi.aws.com' } })), 'only one node can mount it'],
    ['a class of disks, whatever its name', mounting({ storageClassName: 'nfs' }, storageClass('nfs', 'disk.csi.azure.com')), 'only one node can mount it'],
    ['ReadWriteOncePod on NFS', mounting({ accessModes: ['ReadWriteOncePod'], storageClassName: 'nfs-client' }), 'only one pod can mount it'],
  ],
});

test.each([[{}, 3, 1], [{}, 4, 0], [{ matchLabelKeys: ['pod-template-hash'] }, 3, 0]])('anti-affinity with %j and %d replicas gives %d INFO', (more, replicas, count) => {
  const term = { labelSelector: { matchLabels: { app: 'web' } }, topologyKey: 'kubernetes.io/hostname', ...more };
  const apart = workload('Deployment', { replicas }, { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } });
  expect(infosOf('rollout-deadlocks', [apart])).toHaveLength(count);
});

test.each([['1.37', '100%', 1], ['1.37', 3, 1], ['1.37', 2, 0], ['1.36', '100%', 0]])('on %s, a StatefulSet of three with maxUnavailable %s gives %d finding', (version, maxUnavailable, count) => {
  const set = workload('StatefulSet', { replicas: 3, updateStrategy: { rollingUpdate: { maxUnavailable } } });
  expect(findingsOf('rollout-loses-capacity', [set, service()], on(version))).toHaveLength(count);
});

test('a StatefulSet that is recreated goes down anyway, and needs no delay', () => {
  const set = (type) => [workload('StatefulSet', { replicas: 3, updateStrategy: { type } }), service()];
  expect(['RollingUpdate', 'Recreate'].map((type) => findingsOf('no-pre-stop-delay', set(type), on('1.38')).length)).toEqual([1, 0]);
});

test('a Deployment of no replicas is judged by the Rollout that runs its template', () => {
  const template = [workload('Deployment', { replicas: 0, strategy: { type: 'Recreate' } }), service()];
  const rollout = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', spec: { replicas: 5, workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } } };
  expect([template, [...template, rollout]].map((objects) => findingsOf('no-pre-stop-delay', objects).length)).toEqual([0, 1]);
});

test('a stopSignal is on from 1.38', () => {
  const web = [workload('Deployment', {}, { os: { name: 'linux' }, containers: [app({ lifecycle: { stopSignal: 'SIGQUIT' } })] })];
  expect(['1.37', '1.38'].map((version) => findingsOf('feature-not-on-target', web, on(version)).length)).toEqual([1, 0]);
});

test.each([
  [{}, { 'kubernetes.io/ingress.class': 'gce-regional-external' }, 1],
  [{ ingressClassName: 'nginx' }, { 'kubernetes.io/ingress.class': 'gce' }, 1],
  [{ ingressClassName: 'gce' }, {}, 0],
])('GKE goes by the annotation: %j with %j gives %d finding', (spec, annotations, count) => {
  const objects = [workload('Deployment'), service({}, { annotations: { 'cloud.google.com/neg': '{"ingress": true}' } }), ingress(spec, { annotations })];
  expect(findingsOf('load-balancer-outlasts-pod', objects)).toHaveLength(count);
});
