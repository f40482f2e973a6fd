import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cron, JsonPatch, Size } from 'cdk8s';
import * as own from 'cdk8s-plus-27';
import * as plus34 from 'cdk8s-plus-34';
import { LINES, SOURCE_LINE } from '../../projenrc/coordinates';
import { ROOT } from '../../projenrc/shell';
import {
  BackoffConfiguredAgent, IngressController, IngressControllerWithMesh, MeshAwareCronJob, MeshAwareDeployment, MeshAwareJob,
  MeshAwareStatefulSet, Sidecar,
} from '../../src';
import { NEWER_PROPS } from '../../src/lifecycle/newer-props';
import { captureWarnings, chartFor, containerOf, LEGACY_NO_MESH, names, NATIVE_NO_MESH, objectOf, podOf, synth } from '../support/synth';

const warnings = captureWarnings();

// This file runs once for each line, with `own` as that line's cdk8s-plus.
const IS_27 = own.Container as unknown !== plus34.Container;
const plus27 = jest.requireActual(join(ROOT, 'node_modules', 'cdk8s-plus-27'));

const app = { name: 'app', image: 'example/app', command: ['/app'], portNumber: 8080 };
const NATIVE_SIDECAR = { name: 'cache', image: 'example/cache', portNumber: 6379, restartPolicy: plus34.ContainerRestartPolicy.ALWAYS };
const WORKLOADS: [string, any][] = Object.entries({
  BackoffConfiguredAgent,
  MeshAwareCronJob,
  MeshAwareDeployment,
  MeshAwareJob,
  MeshAwareStatefulSet,
});
const make = (Workload, props, target = NATIVE_NO_MESH) =>
  new Workload(chartFor(target), 'Web', { containers: [app], schedule: Cron.daily(), ...props });

function withClaim() {
  const chart = chartFor(NATIVE_NO_MESH);
  const volumeMounts = [{ path: '/data', volume: plus34.Volume.fromName(chart, 'Data', 'data') }];
  const props: any = { containers: [{ ...app, volumeMounts }], volumeClaimTemplates: [{ name: 'data', storage: Size.gibibytes(1) }] };
  return new MeshAwareStatefulSet(chart, 'Web', props);
}

test('the values of either cdk8s-plus give the same objects', () => {
  const [first, second] = [plus27, plus34].map((plus) => {
    const chart = chartFor(LEGACY_NO_MESH);
    const container = (name) => ({
      ...app,
      name,
      readiness: plus.Probe.fromHttpGet('/ready'),
      lifecycle: { postStart: plus.Handler.fromCommand(['/warm']) },
      envVariables: { KEY: plus.EnvValue.fromConfigMap(plus.ConfigMap.fromConfigMapName(chart, `Map-${name}`, 'settings'), 'key') },
      volumeMounts: [{ path: '/tmp', volume: plus.Volume.fromEmptyDir(chart, `Volume-${name}`, name) }],
      resources: { cpu: { request: plus.Cpu.millis(123) } },
    });
    new MeshAwareDeployment(chart, 'Web', {
      containers: [container('app')],
      sidecars: [Sidecar.fromContainer({ ...container('cache'), portNumber: 6379 })],
      strategy: plus.DeploymentStrategy.recreate(),
      disruptionBudget: { maxUnavailable: plus.PercentOrAbsolute.percent(10) },
    });
    new IngressControllerWithMesh(chart, 'Edge', {
      controller: IngressController.traefik(),
      autoscaling: { maxReplicas: 4, metrics: [plus.Metric.resourceMemory(plus.MetricTarget.averageUtilization(61))] },
      tolerations: [plus.NodeTaintQuery.exists('edge')],
    });
    new BackoffConfiguredAgent(chart, 'Agent', { containers: [container('agent')] }).grantRead(plus.ApiResource.NODES);
    return synth(chart);
  });
  expect(second).toEqual(first);
  expect(JSON.stringify(first)).toMatch(/"cpu":"123m".*"averageUtilization":61/);
});

test('a StatefulSet with no claim templates keeps its volumes', () => {
  const chart = chartFor(NATIVE_NO_MESH);
  const volumeMounts = [{ path: '/tmp', volume: own.Volume.fromEmptyDir(chart, 'Scratch', 'scratch') }];
  const { spec } = objectOf(new MeshAwareStatefulSet(chart, 'Web', { containers: [{ ...app, volumeMounts }] }));
  expect(spec.template.spec.volumes).toEqual([{ name: 'scratch', emptyDir: {} }]);
  expect(spec).not.toHaveProperty('volumeClaimTemplates');
});

test('the mode decides where a sidecar goes, whatever its restartPolicy', () => {
  const sidecars = [Sidecar.fromContainer(NATIVE_SIDECAR)];
  const [native, legacy] = [NATIVE_NO_MESH, LEGACY_NO_MESH].map((target) => podOf(make(MeshAwareDeployment, { sidecars }, target)));
  expect([native, legacy].map((pod) => containerOf(pod, 'cache').restartPolicy)).toEqual(['Always', undefined]);
  expect(names(legacy.spec.containers)).toEqual(['cache', 'app']);
});

if (IS_27) {
  test('claim templates are an error that names the package', () => {
    expect(() => synth(withClaim())).toThrow(/\[shop\/Web\] volumeClaimTemplates is a prop of cdk8s-plus-34.*lose their data\. Fix: Use the package cdk8s-lifecycle-plus-34\./);
  });

  test.each(WORKLOADS)('so is a native sidecar among the init containers of a %s', (_name, Workload) => {
    expect(() => synth(make(Workload, { initContainers: [NATIVE_SIDECAR] }))).toThrow(/initContainers\[0\]\.restartPolicy .*cdk8s-lifecycle-plus-34/);
  });

  test('a program that patches the field in still passes', () => {
    const claims = withClaim();
    claims.lifecycle.addJsonPatch(JsonPatch.add('/spec/volumeClaimTemplates', [{ metadata: { name: 'data' } }]));
    const job = make(MeshAwareCronJob, { initContainers: [NATIVE_SIDECAR, { name: 'init', image: 'example/cache' }] });
    job.lifecycle.patchContainer('cache', JsonPatch.add('/restartPolicy', 'Always'));
    [claims, job].forEach(synth);
    expect(warnings().filter((text) => /it is ignored/.test(text))).toHaveLength(2);
  });

  test('a prop that the pod can do without is a warning', () => {
    const securityContext: any = { seccompProfile: { type: plus34.SeccompProfileType.UNCONFINED } };
    const sidecars = [Sidecar.fromContainer({ ...app, name: 'cache', portNumber: 6379, securityContext })];
    synth(make(MeshAwareDeployment, { enableServiceLinks: false, containers: [{ ...app, securityContext }], sidecars }));
    expect(warnings().map((text) => /shop\/Web\S*: (.*) is a prop .* ignored\. Fix: .*cdk8s-lifecycle-plus-34/.exec(text)?.[1]).sort()).toEqual([
      'In the sidecar "cache", securityContext.seccompProfile', 'containers[0].securityContext.seccompProfile', 'enableServiceLinks',
    ]);
  });

  test('one that asks for nothing, or that the kind has in no version, passes', () => {
    synth(make(MeshAwareStatefulSet, { volumeClaimTemplates: [] }));
    synth(make(MeshAwareDeployment, { volumeClaimTemplates: [{ name: 'data' }] }));
    expect(warnings()).toEqual([]);
  });

  test('the table has each prop that a newer line adds', () => {
    const STRUCTS = /^(?:AbstractPod|Workload|Deployment|StatefulSet|Job|CronJob|DaemonSet|Container|(?:Container|Pod)SecurityContext|PodDns)(?:Props|Opts)$/;
    const since = new Map<string, number>();
    for (const { plus } of LINES) {
      const { types } = JSON.parse(readFileSync(join(ROOT, 'node_modules', plus, '.jsii'), 'utf8'));
      for (const { name, properties = [] } of Object.values<any>(types).filter((type) => !type.namespace && STRUCTS.test(type.name))) {
        for (const key of properties.map((property) => `${name}.${property.name}`)) since.set(key, since.get(key) ?? minorOf(plus));
      }
    }
    const added = [...since].filter(([, minor]) => minor > minorOf(SOURCE_LINE.plus)).map(([key, minor]) => `${key.split('.')[1]} ${minor}`);
    expect(NEWER_PROPS.map(({ path, since: minor }) => `${path.at(-1)} ${minor}`).sort()).toEqual(added.sort());
  });
} else {
  test('claim templates and native sidecars come through, with no warning', () => {
    expect(objectOf(withClaim()).spec.volumeClaimTemplates[0].spec.resources).toEqual({ requests: { storage: '1Gi' } });
    expect(containerOf(podOf(make(MeshAwareDeployment, { initContainers: [NATIVE_SIDECAR], enableServiceLinks: false })), 'cache').restartPolicy).toBe('Always');
    expect(warnings()).toEqual([]);
  });
}

function minorOf(plus) {
  return Number(plus.split('-').at(-1));
}
