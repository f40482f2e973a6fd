import { ApiObject, Chart } from 'cdk8s';
import * as plus27 from 'cdk8s-plus-27';
import * as plus34 from 'cdk8s-plus-34';
import { CONTROLLERS, customController, install } from './support';
import { objectOf, synth } from '../support/synth';

const KONG_SERVICE = { 'ingress.kubernetes.io/service-upstream': 'true', 'konghq.com/host-header': 'web.shop.svc' };
const KONG_INGRESS = { 'konghq.com/preserve-host': 'false' };

function backend(scope, { annotations = undefined as any, serviceSpec = {}, ingressSpec = {} } = {}) {
  const chart = Chart.of(scope);
  return [
    new ApiObject(chart, 'Service', { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web', annotations }, spec: serviceSpec }),
    new ApiObject(chart, 'Ingress', {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } }, ...ingressSpec },
    }),
  ] as const;
}

function routed(controller, options = {}) {
  const edge = install({ controller });
  const objects = backend(edge, options);
  edge.routeThroughMesh(...objects);
  return objects.map((object) => objectOf(object).metadata.annotations);
}

test('Kong has settings on both the Service and the Ingress', () => {
  expect(routed(CONTROLLERS.kong)).toEqual([KONG_SERVICE, KONG_INGRESS]);
});

test('Traefik has both of its settings on the Service', () => {
  expect(routed(CONTROLLERS.traefik)).toEqual([
    { 'traefik.ingress.kubernetes.io/service.nativelb': 'true', 'traefik.ingress.kubernetes.io/service.passhostheader': 'false' },
    undefined,
  ]);
});

test('a custom controller names its own', () => {
  expect(routed(customController({ meshIngressAnnotations: { 'example.com/vhost': '{host}.cluster.local' } })))
    .toEqual([undefined, { 'example.com/vhost': 'web.shop.svc.cluster.local' }]);
});

test.each([['27', plus27], ['34', plus34]])('takes constructs of cdk8s-plus-%s, with rules that are added later', (_version, plus: any) => {
  const edge = install();
  const service = new plus.Service(Chart.of(edge), 'Web', { metadata: { name: 'web' }, ports: [{ port: 80 }] });
  const ingress = new plus.Ingress(Chart.of(edge), 'Route', { className: edge.className });
  edge.routeThroughMesh(service, ingress);
  edge.routeThroughMesh(service, ingress);
  ingress.addRule('/', plus.IngressBackend.fromService(service));
  expect([service, ingress].map((construct) => objectOf(construct).metadata.annotations)).toEqual([KONG_SERVICE, KONG_INGRESS]);
});

test('keeps other annotations, and accepts one that agrees', () => {
  const [annotations] = routed(CONTROLLERS.kong, { annotations: { 'team': 'web', 'ingress.kubernetes.io/service-upstream': true } });
  expect(annotations).toEqual({ team: 'web', ...KONG_SERVICE });
});

test('refuses an annotation that disagrees, even one added afterwards', () => {
  const edge = install();
  const [service, ingress] = backend(edge);
  edge.routeThroughMesh(service, ingress);
  ingress.metadata.addAnnotation('konghq.com/preserve-host', 'true');
  expect(() => synth(edge)).toThrow(/shop\/Ingress: The annotation konghq.com\/preserve-host is "true".*Fix:/);
});

test.each([
  ['an Ingress of another class', CONTROLLERS.kong, { ingressSpec: { ingressClassName: 'nginx' } }, /of class "nginx"/],
  ['an Ingress for another Service', CONTROLLERS.kong, { ingressSpec: { defaultBackend: { service: { name: 'db' } } } }, /no rule for the Service "web"/],
  ['a headless Service for Traefik', CONTROLLERS.traefik, { serviceSpec: { clusterIP: 'None' } }, /no cluster IP/],
  ['a controller with no such settings', CONTROLLERS.custom, {}, /meshServiceAnnotations/],
])('refuses %s', (_name, controller, options, message) => {
  expect(() => routed(controller, options)).toThrow(message);
});

test('refuses its arguments the wrong way round', () => {
  const edge = install();
  const [service, ingress] = backend(edge);
  edge.routeThroughMesh(ingress, service);
  expect(() => synth(edge)).toThrow(/shop\/Edge.*given shop\/Ingress as its Service.*Fix:/);
});

test('refuses a Service whose namespace is unknown', () => {
  const edge = install({ metadata: { namespace: 'infra' } }, undefined, { namespace: undefined });
  edge.routeThroughMesh(...backend(edge));
  expect(() => synth(edge)).toThrow(/shop\/Service: The Service "web" has no namespace.*Fix:/);
});
