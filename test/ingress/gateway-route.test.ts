import { ApiObject, App, Chart, JsonPatch, Yaml } from 'cdk8s';
import * as plus27 from 'cdk8s-plus-27';
import * as plus34 from 'cdk8s-plus-34';
import { CONTROLLERS, customController, install, ofKind } from './support';
import { IngressController } from '../../src';
import { captureWarnings, objectOf, synth } from '../support/synth';

const warnings = captureWarnings();

const GROUP = 'gateway.networking.k8s.io';
const WEB = { name: 'web', port: 80 };
const REWRITE = { type: 'URLRewrite', urlRewrite: { hostname: 'web.shop.svc' } };

const edgeOf = (controller = CONTROLLERS.traefik, props = {}) => install({ controller, gatewayApi: {}, metadata: { name: 'edge' }, ...props });

function serviceIn(scope, metadata = {} as any, spec = {}) {
  const props = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web', ...metadata }, spec: { ports: [{ port: 80, targetPort: 8080 }], ...spec } };
  return new ApiObject(Chart.of(scope), `Service-${props.metadata.name}`, props);
}

function routeIn(scope, { kind = 'HTTPRoute', apiVersion = `${GROUP}/v1`, namespace = 'shop', id = 'Route', ...spec } = {} as any) {
  const whole = { parentRefs: [{ name: 'edge' }], rules: [{ backendRefs: [WEB] }], ...spec };
  return new ApiObject(Chart.of(scope), id, { apiVersion, kind, metadata: { namespace }, spec: whole });
}

/** The route and the Service after `routeThroughMesh()`. */
function routed(edge, route = {}, serviceMetadata = {}, serviceSpec = {}) {
  const objects = [serviceIn(edge, serviceMetadata, serviceSpec), routeIn(edge, route)] as const;
  edge.routeThroughMesh(...objects);
  return { service: objectOf(objects[0]), route: objectOf(objects[1]) };
}

describe('addHttpRoute()', () => {
  test('makes a route on the Gateway that goes through the mesh', () => {
    const edge = edgeOf();
    const service = serviceIn(edge);
    const route = edge.addHttpRoute('Shop', { service, port: 80, hostnames: ['shop.example.com'], path: '/api' });
    expect(objectOf(route).spec).toEqual({
      parentRefs: [{ name: 'edge' }],
      hostnames: ['shop.example.com'],
      rules: [{ matches: [{ path: { type: 'PathPrefix', value: '/api' } }], filters: [REWRITE], backendRefs: [WEB] }],
    });
    expect(objectOf(service).metadata.annotations).toEqual({ 'traefik.io/service.nativelb': 'true' });
    expect([ofKind(edge, 'ReferenceGrant'), warnings()]).toEqual([[], []]);
  });

  test.each([['27', plus27], ['34', plus34]])("takes every host, every path and a cdk8s-plus-%s Service's only port, bound later", (_version, plus: any) => {
    const edge = edgeOf(CONTROLLERS.kong);
    const service = new plus.Service(Chart.of(edge), 'Web', { metadata: { name: 'web' } });
    const route = edge.addHttpRoute('Web', { service });
    service.bind(80);
    expect(objectOf(route).spec).toEqual({ parentRefs: [{ name: 'edge' }], rules: [{ matches: [{ path: { type: 'PathPrefix', value: '/' } }], backendRefs: [WEB] }] });
  });

  test("takes any id, that of one of the install's parts too", () => {
    const edge = edgeOf();
    const service = serviceIn(edge);
    const names = ['Service', 'Gateway'].map((id) => objectOf(edge.addHttpRoute(id, { service })).metadata.name);
    expect(new Set(names).size).toBe(2);
  });

  test("gives a Service in another namespace one ReferenceGrant, in the Service's chart", () => {
    const edge = edgeOf();
    const chart = new Chart(App.of(edge), 'bank', { namespace: 'bank' });
    const service = serviceIn(chart);
    const [route] = ['/a', '/b'].map((path) => edge.addHttpRoute(path.slice(1), { service, path }));
    expect(objectOf(route).spec.rules[0]).toMatchObject({ backendRefs: [{ ...WEB, namespace: 'bank' }], filters: [{ urlRewrite: { hostname: 'web.bank.svc' } }] });
    expect(ofKind(chart, 'ReferenceGrant')).toEqual([{
      apiVersion: `${GROUP}/v1beta1`,
      kind: 'ReferenceGrant',
      metadata: { name: expect.any(String), namespace: 'bank' },
      spec: { from: [{ group: GROUP, kind: 'HTTPRoute', namespace: 'shop' }], to: [{ group: '', kind: 'Service', name: 'web' }] },
    }]);
  });

  test.each([
    ['port 8080, which the Service "web" does not have. Fix: .*: 80', { port: 8080 }],
    ['port 53, which the Service "web" does not have', { port: 53 }, { ports: [{ port: 80 }, { port: 53, protocol: 'UDP' }] }],
    ['names no port of the Service "web". Fix: .*: 80, 81', {}, { ports: [{ port: 80 }, { port: 81 }] }],
    ['host name "Shop.example.com"', { hostnames: ['Shop.example.com'] }],
    ['hostnames is empty', { hostnames: [] }],
    ['has 17 host names', { hostnames: Array.from({ length: 17 }, (_, index) => `h${index}.example.com`) }],
    ['no cluster IP', {}, { clusterIP: 'None' }],
    ...['api', '', '/a b', '/a//b', '/a/../b', '/a/.', '/a?b', '/a#b', '/a%2Fb', '/%zz'].map((path) => ['is not one that the Gateway API allows', { path }]),
  ] as any[][])('refuses: %s %j', (...[cause, options, spec = {}]) => {
    const edge = edgeOf();
    edge.addHttpRoute('Shop', { service: serviceIn(edge, {}, spec), ...options });
    expect(() => synth(edge)).toThrow(new RegExp(`shop/Edge/Routes/Shop\\b(?=.*Fix: ).*${cause}|\\[shop/Edge\\] The Service.*${cause}.*Fix: `));
  });

  test.each(['/', '/.well-known/acme-challenge/', '/a%20b', '/v1.2/~me'])('takes the path %s', (path) => {
    const edge = edgeOf();
    expect(objectOf(edge.addHttpRoute('Shop', { service: serviceIn(edge), path })).spec.rules[0].matches[0].path.value).toBe(path);
  });

  test('needs a Gateway and a Service', () => {
    const plain = install();
    expect(() => plain.addHttpRoute('Shop', { service: serviceIn(plain) })).toThrow(/shop\/Edge: .*no Gateway. Fix: Set gatewayApi/);
    expect(() => edgeOf().addHttpRoute('Shop', { service: 'web' as any })).toThrow(/shop\/Edge: .*"Shop" is not a Service. Fix: /);
  });
});

describe('routeThroughMesh()', () => {
  test.each(['HTTPRoute', 'GRPCRoute'])('annotates the Service and the %s for Kong, and leaves the rules', (kind) => {
    const { service, route } = routed(edgeOf(CONTROLLERS.kong), { kind });
    expect(service.metadata.annotations).toEqual({ 'ingress.kubernetes.io/service-upstream': 'true', 'konghq.com/host-header': 'web.shop.svc' });
    expect([route.metadata.annotations, route.spec.rules]).toEqual([{ 'konghq.com/preserve-host': 'false' }, [{ backendRefs: [WEB] }]]);
  });

  test("sets the Host in the Service's rules alone, in the user's own filter where there is one", () => {
    const path = { type: 'ReplaceFullPath', replaceFullPath: '/' };
    const header = { type: 'ResponseHeaderModifier', responseHeaderModifier: { remove: ['server'] } };
    const others = [
      { backendRefs: [{ name: 'db', port: 80 }] },
      { backendRefs: [{ ...WEB, namespace: 'bank' }] },
      { backendRefs: [{ ...WEB, group: 'traefik.io', kind: 'TraefikService' }] },
      { filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https' } }] },
    ];
    const rules = [{ backendRefs: [WEB], filters: [header] }, { backendRefs: [WEB], filters: [{ type: 'URLRewrite', urlRewrite: { path } }] }, ...others];
    expect(routed(edgeOf(), { rules }).route.spec.rules).toEqual([
      { backendRefs: [WEB], filters: [header, REWRITE] },
      { backendRefs: [WEB], filters: [{ type: 'URLRewrite', urlRewrite: { path, hostname: 'web.shop.svc' } }] },
      ...others,
    ]);
  });

  test('gives each backend of a split its own Host, however often it is called', () => {
    const edge = edgeOf();
    const route = routeIn(edge, { rules: [{ backendRefs: [{ ...WEB, weight: 9 }, { name: 'next', port: 80, weight: 1 }] }] });
    const services = [serviceIn(edge), serviceIn(edge, { name: 'next' })];
    [...services, ...services].forEach((service) => edge.routeThroughMesh(service, route));
    expect(objectOf(route).spec.rules).toEqual([{
      backendRefs: [
        { ...WEB, weight: 9, filters: [REWRITE] },
        { name: 'next', port: 80, weight: 1, filters: [{ type: 'URLRewrite', urlRewrite: { hostname: 'next.shop.svc' } }] },
      ],
    }]);
    expect(Yaml.stringify(route.toJson())).not.toMatch(/null|&a/);
  });

  test("sets a GRPCRoute's Host as a header, beside the user's", () => {
    const filters = [{ type: 'RequestHeaderModifier', requestHeaderModifier: { set: [{ name: 'team', value: 'web' }], remove: ['cookie'] } }];
    expect(routed(edgeOf(), { kind: 'GRPCRoute', rules: [{ backendRefs: [WEB], filters }] }).route.spec.rules[0].filters).toEqual([{
      type: 'RequestHeaderModifier',
      requestHeaderModifier: { set: [{ name: 'team', value: 'web' }, { name: 'Host', value: 'web.shop.svc' }], remove: ['cookie'] },
    }]);
    expect(warnings()).toEqual([]);
  });

  test('takes an imported class, whose own toJson() drops what its schema lacks, and a rule that a patch adds later', () => {
    class HttpRoute extends ApiObject {
      public toJson() {
        const { apiVersion, kind, metadata, spec } = super.toJson();
        return { apiVersion, kind, metadata, spec: { parentRefs: spec.parentRefs, rules: spec.rules.map(({ backendRefs }) => ({ backendRefs })) } };
      }
    }
    const edge = edgeOf();
    const route = new HttpRoute(Chart.of(edge), 'Route', { apiVersion: `${GROUP}/v1beta1`, kind: 'HTTPRoute', spec: { parentRefs: [{ name: 'edge' }], rules: [] } });
    edge.routeThroughMesh(serviceIn(edge), route);
    route.addJsonPatch(JsonPatch.add('/spec/rules/-', { backendRefs: [WEB] }));
    expect(objectOf(route).spec.rules).toEqual([{ backendRefs: [WEB], filters: [REWRITE] }]);
  });

  test('serves one Service under both APIs', () => {
    const edge = edgeOf();
    const service = new plus27.Service(Chart.of(edge), 'Web', { ports: [{ port: 80 }] });
    edge.routeThroughMesh(service, new plus27.Ingress(Chart.of(edge), 'Ingress', { defaultBackend: plus27.IngressBackend.fromService(service) }));
    edge.addHttpRoute('Web', { service });
    expect(objectOf(service).metadata.annotations).toMatchObject({ 'traefik.io/service.nativelb': 'true', 'traefik.ingress.kubernetes.io/service.nativelb': 'true' });
  });

  test("grants each kind of route what it needs, from the route's namespace", () => {
    const edge = edgeOf(CONTROLLERS.kong, { gatewayApi: { routeNamespaces: ['web'] } });
    const service = serviceIn(edge, { namespace: 'bank' });
    for (const kind of ['HTTPRoute', 'GRPCRoute']) {
      const spec = { parentRefs: [{ name: 'edge', namespace: 'shop' }], rules: [{ backendRefs: [{ ...WEB, namespace: 'bank' }] }] };
      edge.routeThroughMesh(service, routeIn(edge, { kind, id: kind, namespace: 'web', ...spec }));
    }
    expect(ofKind(edge, 'ReferenceGrant').map(({ metadata, spec }) => [metadata.namespace, spec.from])).toEqual(
      ['HTTPRoute', 'GRPCRoute'].map((kind) => ['bank', [{ group: GROUP, kind, namespace: 'web' }]]));
  });

  test("takes a route on the user's own Gateway of the class, and of no other class", () => {
    const attach = (gatewayClassName) => {
      const edge = edgeOf();
      const spec = { gatewayClassName, listeners: [{ name: 'http', protocol: 'HTTP', port: 8000 }] };
      new ApiObject(Chart.of(edge), 'Own', { apiVersion: `${GROUP}/v1`, kind: 'Gateway', metadata: { name: 'own' }, spec });
      return routed(edge, { parentRefs: [{ name: 'own' }] }).route.spec.rules[0].filters;
    };
    expect(attach('edge.shop')).toEqual([REWRITE]);
    expect(() => attach('istio')).toThrow(/attached to no Gateway of this controller/);
  });

  test.each([
    ['shop.example.com', 'shop.example.com'], ['*.example.com', 'a.b.example.com'], ['shop.example.com', '*.example.com'], [undefined, 'example.org'],
  ])('a listener for %s serves a route for %s', (hostname, wanted) => {
    const edge = edgeOf(CONTROLLERS.traefik, { gatewayApi: { listeners: [{ port: 80, hostname }] } });
    expect(routed(edge, { hostnames: [wanted] }).route.spec.hostnames).toEqual([wanted]);
  });

  const SPLIT = { rules: [{ backendRefs: [WEB, { name: 'next', port: 80 }] }] };
  const FROM_WEB = { namespace: 'web', parentRefs: [{ name: 'edge', namespace: 'shop' }], rules: [{ backendRefs: [{ ...WEB, namespace: 'shop' }] }] };
  const ONE_DOMAIN = { gatewayApi: { listeners: [{ port: 80, hostname: '*.example.com' }] } };

  test.each([
    ['no Gateway. Fix: Set gatewayApi', { gatewayApi: undefined }, {}],
    ['as its Ingress, HTTPRoute or GRPCRoute, which it is not', {}, { apiVersion: 'policy.linkerd.io/v1beta3' }],
    ['as its Ingress, HTTPRoute or GRPCRoute, which it is not', {}, { kind: 'TLSRoute' }],
    ['attached to no Gateway.*name: "edge", namespace: "shop"', {}, { parentRefs: undefined }],
    ['attached to no Gateway', {}, { parentRefs: [{ name: 'edge', kind: 'Service', group: '' }] }],
    ['attached to no Gateway', { gatewayApi: { routeNamespaces: ['*'] } }, { ...FROM_WEB, parentRefs: [{ name: 'edge' }] }],
    ['listener that the Gateway does not have.*sectionName to one of "http"', {}, { parentRefs: [{ name: 'edge', sectionName: 'https' }] }],
    ['listener that the Gateway does not have: {"port":80}', {}, { parentRefs: [{ name: 'edge', port: 80 }] }],
    ['whose routes the Gateway does not take. Fix: Add it to gatewayApi.routeNamespaces', {}, FROM_WEB],
    ['whose routes the Gateway does not take', { gatewayApi: { routeNamespaces: ['bank'] } }, FROM_WEB],
    ['is in the namespace "web", which the controller does not watch', { watchedNamespaces: ['bank'] }, FROM_WEB],
    ['is for "example.com", but its listeners serve only "\\*.example.com"', ONE_DOMAIN, { hostnames: ['shop.example.com', 'example.com'] }],
    ['host name "192.0.2.1"', {}, { hostnames: ['192.0.2.1'] }],
    ['no rule for the Service "web"', {}, { rules: undefined }],
    ['no rule for the Service "web" in the namespace "bank"', {}, {}, { namespace: 'bank' }],
    ['Service in the namespace "bank", which the controller does not watch', { watchedNamespaces: ['web'] }, { rules: [{ backendRefs: [{ ...WEB, namespace: 'bank' }] }] }, { namespace: 'bank' }],
    ['port 8080, which the Service "web" does not have', {}, { rules: [{ backendRefs: [WEB] }, { backendRefs: [{ ...WEB, port: 8080 }] }] }],
    ['splits traffic between "web" and another backend', { controller: CONTROLLERS.kong }, SPLIT],
    ['a GRPCRoute can give a rule only one Host', {}, { ...SPLIT, kind: 'GRPCRoute' }],
    ['sets the Host to "old.example.com"', {}, { rules: [{ backendRefs: [WEB], filters: [{ type: 'URLRewrite', urlRewrite: { hostname: 'old.example.com' } }] }] }],
    ['sets the Host to "old"', {}, { rules: [{ backendRefs: [{ ...WEB, filters: [{ type: 'RequestHeaderModifier', requestHeaderModifier: { set: [{ name: 'host', value: 'old' }] } }] }] }] }],
  ] as any[][])('refuses: %s', (...[cause, props, route, serviceMetadata]) => {
    expect(() => routed(edgeOf(CONTROLLERS.traefik, props), route, serviceMetadata)).toThrow(new RegExp(`(?=.*shop/Route\\b)(?=.*Fix: ).*${cause}`));
  });

  test('refuses a route whose namespace is unknown', () => {
    const edge = install({ gatewayApi: {}, metadata: { name: 'edge', namespace: 'shop' } }, undefined, { namespace: undefined });
    const route = new ApiObject(Chart.of(edge), 'Route', { apiVersion: `${GROUP}/v1`, kind: 'HTTPRoute' });
    edge.routeThroughMesh(serviceIn(edge, { namespace: 'shop' }), route);
    expect(() => synth(edge)).toThrow(/shop\/Edge.*The HTTPRoute ".*" has no namespace.*Fix: /);
  });

  test('warns of a Traefik that is too old to set the Host of a GRPCRoute', () => {
    routed(edgeOf(IngressController.traefik({ image: 'traefik:v3.7.6' })), { kind: 'GRPCRoute' });
    routed(edgeOf(IngressController.traefik({ image: 'traefik:v3.7.5' })), { kind: 'HTTPRoute' });
    routed(edgeOf(IngressController.traefik({ image: 'traefik:v3.7.5' })), { kind: 'GRPCRoute' });
    expect(warnings()).toEqual([expect.stringMatching(/shop\/Edge: traefik:v3.7.5 does not set the Host.*Fix: /)]);
  });
});

describe('a custom controller', () => {
  test('gets the standard filter beside its own annotation', () => {
    const { service, route } = routed(edgeOf(customController({ meshServiceAnnotations: { 'example.com/cluster-ip': 'true' } })));
    expect([service.metadata.annotations, route.spec.rules[0].filters, warnings()]).toEqual([{ 'example.com/cluster-ip': 'true' }, [REWRITE], []]);
  });

  test.each(['HTTPRoute', 'GRPCRoute'])('gets no filter on an %s if an annotation sets the Host', (kind) => {
    const { route } = routed(edgeOf(customController({ meshRouteAnnotations: { 'example.com/host': '{host}' } })), { kind });
    expect([route.metadata.annotations, route.spec.rules, warnings()]).toEqual([{ 'example.com/host': 'web.shop.svc' }, [{ backendRefs: [WEB] }], []]);
  });

  test.each([
    ['has no annotations', {}, 'HTTPRoute'], ['no standard filter for the Host', { meshServiceAnnotations: {} }, 'GRPCRoute'],
  ])('is warned that it %s', (text, options, kind) => {
    routed(edgeOf(customController(options)), { kind });
    expect(warnings()).toEqual([expect.stringMatching(new RegExp(`shop/Edge: .*${text}.*Fix: `))]);
  });
});
