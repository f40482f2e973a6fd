import { ApiObject } from 'cdk8s';
import { rawContainer } from './containers';
import type { Manifest } from '../harness/api';
import { Trial } from '../harness/trial';
import { IMAGES } from '../rig/images';

// Workloads as people write them without this library, for the controls.

/** Asks for a legacy proxy, and for the mesh's own hold unless told otherwise. */
export function meshMetadata(t: Trial, hold = true): Manifest {
  switch (t.variant.mesh) {
    case 'istio':
      return {
        labels: { 'sidecar.istio.io/inject': 'true' },
        annotations: {
          'sidecar.istio.io/nativeSidecar': 'false',
          'proxy.istio.io/config': JSON.stringify({ holdApplicationUntilProxyStarts: hold }),
        },
      };
    case 'linkerd':
      return {
        annotations: {
          'linkerd.io/inject': 'enabled',
          'config.linkerd.io/proxy-enable-native-sidecar': 'false',
          'config.linkerd.io/proxy-await': hold ? 'enabled' : 'disabled',
        },
      };
    case 'none':
      return {};
  }
}

export function plainJob(t: Trial, spec: Manifest, metadata = meshMetadata(t)): ApiObject {
  return new ApiObject(t.chart, 'job', {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: {
      backoffLimit: spec.restartPolicy === 'OnFailure' ? 6 : 0,
      template: { metadata, spec: { restartPolicy: 'Never', terminationGracePeriodSeconds: 10, ...spec } },
    },
  });
}

export function plainDeployment(t: Trial, id: string, replicas: number, spec: Manifest, metadata = meshMetadata(t)): ApiObject {
  return new ApiObject(t.chart, id, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    spec: {
      replicas,
      selector: { matchLabels: { app: id } },
      template: { metadata: { ...metadata, labels: { ...metadata.labels, app: id } }, spec },
    },
  });
}

/** The pod of a Job in which each app runs under the usual "run, then call quit" shell line. */
export function plainWrapperPod(apps: Record<string, string[]>, quitUrl = 'http://127.0.0.1:15020/quitquitquit'): Manifest {
  const script = `"$@"; code=$?; /tools/busybox wget -q -O /dev/null --post-data= ${quitUrl}; exit $code`;
  const volumeMounts = [{ name: 'tools', mountPath: '/tools' }];
  return {
    volumes: [{ name: 'tools', emptyDir: {} }],
    initContainers: [rawContainer('tools', [], { image: IMAGES.tools, command: ['cp', '/bin/busybox', '/tools/'], volumeMounts })],
    containers: Object.entries(apps).map(([name, steps]) =>
      rawContainer(name, [], { command: ['/tools/busybox', 'sh', '-c', script, 'sh', '/app', name, ...steps], volumeMounts })),
  };
}
