import { Chart, Duration } from 'cdk8s';
import { EnvValue, ServiceType } from 'cdk8s-plus-27';
import { CONTROLLERS, customController, install } from './support';
import { ExternalTrafficPolicy, Hook, IngressController, IngressControllerWithMesh } from '../../src';
import { NATIVE, synth } from '../support/synth';

function expectFault(edge, cause) {
  expect(() => synth(edge)).toThrow(new RegExp(`shop/Edge\\b.*${cause}.*Fix: `));
}

test.each([
  ['replicas is 1.5', { replicas: 1.5 }],
  ['replicas is -1', { replicas: -1 }],
  ['Both replicas and autoscaling', { replicas: 2, autoscaling: { maxReplicas: 3 } }],
  ['autoscaling goes from 2 to 1', { autoscaling: { maxReplicas: 1 } }],
  ['autoscaling goes from 0 to 3', { autoscaling: { minReplicas: 0, maxReplicas: 3 } }],
  ['"traefik" requests no CPU', { controller: IngressController.traefik({ resources: {} }), autoscaling: { maxReplicas: 3 } }],
  ['className "My Class"', { className: 'My Class' }],
  ['"1edge" cannot be the name of a Service', { metadata: { name: '1edge' } }],
  ['watchedNamespaces is empty', { watchedNamespaces: [] }],
  ['"a,b" cannot be a namespace', { watchedNamespaces: ['a,b'] }],
  ['ExternalName', { serviceType: ServiceType.EXTERNAL_NAME }],
  ['no external traffic', { serviceType: ServiceType.CLUSTER_IP, externalTrafficPolicy: ExternalTrafficPolicy.LOCAL }],
  ['has an empty list', { extraRules: [{ resources: ['secrets'], resourceNames: [] }] }],
  ['scope of an RBAC rule', { extraRules: [{ resources: ['secrets'], scope: 'ALL' }] }],
  ['never injects', { metadata: { namespace: 'kube-system' } }],
  ['too short for preStopDelay', { preStopDelay: Duration.seconds(40), terminationGracePeriod: Duration.seconds(20) }],
  ['set CONTROLLER_INGRESS_CLASS', { controller: IngressController.kong({ controllerEnvVariables: { CONTROLLER_INGRESS_CLASS: EnvValue.fromValue('x') } }) }],
  ['set --watch-namespace', { controller: IngressController.kong({ controllerArgs: ['--watch-namespace', 'web'] }) }],
  ['kubernetesingress.ingressclass', { controller: IngressController.traefik({ args: ['--providers.kubernetesIngress.ingressClass=x'] }) }],
  ['readinessDelay is 0.5 s', { controller: IngressController.traefik({ readinessDelay: Duration.millis(500) }) }],
  ['not a domain and a path', { controller: customController({ controllerName: 'gate' }) }],
  ['no containers', { controller: customController({ containers: [] }) }],
  ['readiness probe', { controller: customController({ containers: [{ image: 'example/gate' }] }) }],
  ['no ports', { controller: customController({ ports: [] }) }],
  ['70000, which is not a port', { controller: customController({ ports: [{ port: 80, targetPort: 70000 }] }) }],
  ['a name of its own', { controller: customController({ ports: [{ port: 80 }, { port: 443 }] }) }],
  ['no metricsPort', { controller: customController(), metrics: true }],
])('%s', (cause, props) => {
  expectFault(install(props), cause);
});

test('no namespace', () => {
  expectFault(install({}, NATIVE, { namespace: undefined }), 'needs a namespace');
});

test('no target', () => {
  expectFault(install({}, null), 'No ClusterTarget');
});

test('no controller', () => {
  expect(() => install({ controller: 'kong' })).toThrow(/shop\/Edge: controller is not an IngressController.*Fix: /);
});

test('a hook for a container that is not there', () => {
  const edge = install();
  edge.lifecycle.addPreStop('kong', Hook.exec(['true']));
  expectFault(edge, 'container "kong"');
});

test.each([['also has the class "edge"', { className: 'edge' }], ['also the default class', { isDefaultClass: true }]])('another controller %s', (cause, props) => {
  const edge = install(props);
  new IngressControllerWithMesh(Chart.of(edge), 'Other', { controller: CONTROLLERS.traefik, ...props });
  expectFault(edge, cause);
});
