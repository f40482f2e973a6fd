import { Chart, Duration, JsonPatch } from 'cdk8s';
import { EnvValue, Protocol } from 'cdk8s-plus-27';
import { can, CONTROLLERS, customController, envOf, install, ofKind } from './support';
import { IngressController, IngressControllerWithMesh, LifecycleChecks } from '../../src';
import { captureWarnings, containerOf, LEGACY, NATIVE, objectOf, podOf, synth } from '../support/synth';

const warnings = captureWarnings();

const GROUP = 'gateway.networking.k8s.io';
const TLS = { port: 443, tlsSecretName: 'shop-tls' };

const withGateway = (controller, props = {}, ...rest) => install({ controller, gatewayApi: {}, ...props }, ...rest);
const listenersOf = (controller, gatewayApi, props = {}) => objectOf(install({ controller, gatewayApi, ...props }).gateway).spec.listeners;
const traefikOf = (edge) => containerOf(podOf(edge.deployment), 'traefik');
const kongVariables = (edge) => envOf(containerOf(podOf(edge.deployment), 'ingress-controller'));
const kongWith = (variables, option = 'controllerEnvVariables') => IngressController.kong({
  [option]: Object.fromEntries(Object.entries<string>(variables).map(([name, value]) => [name, EnvValue.fromValue(value)])),
});
const traefikWith = (...args) => IngressController.traefik({ args });

describe.each(Object.entries(CONTROLLERS))('%s', (_name, controller) => {
  test('has nothing of the Gateway API unless asked', () => {
    const edge = install({ controller });
    expect([edge.gateway, edge.gatewayClass]).toEqual([undefined, undefined]);
    expect(synth(edge).filter(({ apiVersion }) => apiVersion.startsWith(GROUP))).toEqual([]);
    expect(can(edge, 'update', `${GROUP}:gateways/status`)).toBe(false);
  });

  test.each([[NATIVE], [LEGACY]])('gets a class and a Gateway of it beside its IngressClass, with no finding (%#)', (target) => {
    const edge = withGateway(controller, { metadata: { name: 'edge', labels: { team: 'net' } } }, target);
    const gatewayClass = objectOf(edge.gatewayClass);
    expect(gatewayClass.metadata).toMatchObject({ name: 'edge.shop', labels: { team: 'net' } });
    expect(gatewayClass.metadata.namespace).toBeUndefined();
    expect(objectOf(edge.gateway)).toMatchObject({ metadata: { name: 'edge', namespace: 'shop' }, spec: { gatewayClassName: 'edge.shop' } });
    expect(ofKind(edge, 'IngressClass')).toHaveLength(1);
    expect(LifecycleChecks.run(Chart.of(edge))).toEqual([]);
    expect(warnings()).toEqual([]);
  });

  test('reads routes and reports on them only where it watches', () => {
    const edge = withGateway(controller, { watchedNamespaces: ['web'] });
    const where = (verb, resource) => ['shop', 'web', 'bank'].filter((namespace) => can(edge, verb, `${GROUP}:${resource}`, namespace));
    for (const kind of ['gateways', 'httproutes', 'grpcroutes']) {
      expect([where('watch', kind), where('update', `${kind}/status`), where('update', kind)]).toEqual([['shop', 'web'], ['shop', 'web'], []]);
    }
    expect(where('watch', 'referencegrants')).toEqual(['shop', 'web']);
    expect([can(edge, 'watch', 'namespaces'), can(edge, 'update', `${GROUP}:gatewayclasses/status`)]).toEqual([true, true]);
  });
});

describe('listeners', () => {
  const same = { namespaces: { from: 'Same' } };

  test.each([['kong', 80, 443], ['traefik', 8000, 8443]])('of %s have the ports by which it knows them', (name, http, https) => {
    expect(listenersOf(CONTROLLERS[name], {})).toEqual([{ name: 'http', protocol: 'HTTP', port: http, allowedRoutes: same }]);
    expect(listenersOf(CONTROLLERS[name], { listeners: [{ ...TLS, hostname: '*.example.com' }] })).toEqual([{
      name: 'https-wildcard.example.com',
      protocol: 'HTTPS',
      port: https,
      hostname: '*.example.com',
      tls: { mode: 'Terminate', certificateRefs: [{ name: 'shop-tls' }] },
      allowedRoutes: same,
    }]);
  });

  test('of a custom controller have the port that it asks for', () => {
    const portOf = (options) => listenersOf(customController(options), { listeners: [{ port: 80, name: 'web' }] }).map(({ name, port }) => [name, port]);
    expect([portOf({}), portOf({ gatewayUsesContainerPorts: true })]).toEqual([[['web', 80]], [['web', 8080]]]);
  });

  const named = (...values) => ({ from: 'Selector', selector: { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values }] } });

  test.each([
    [['web', 'bank', 'web'], undefined, named('bank', 'shop', 'web')],
    [['shop'], undefined, { from: 'Same' }],
    [undefined, ['web'], { from: 'Same' }],
    [['*'], undefined, { from: 'All' }],
    [['*'], ['web'], named('shop', 'web')],
  ])('take routes from %j when %j are watched', (routeNamespaces, watchedNamespaces, namespaces) => {
    expect(listenersOf(CONTROLLERS.kong, { routeNamespaces }, { watchedNamespaces })[0].allowedRoutes).toEqual({ namespaces });
  });
});

describe('Traefik', () => {
  const flags = (edge) => traefikOf(edge).args.filter((flag) => flag.includes('kubernetesgateway')).map((flag) => flag.slice('--providers.kubernetesgateway'.length));

  test('serves its own class, publishes its Service, and keeps to its namespaces', () => {
    const edge = withGateway(CONTROLLERS.traefik, { metadata: { name: 'edge' }, watchedNamespaces: ['web'] });
    expect(flags(edge)).toEqual([
      '=true', '.labelSelector=cdk8s-lifecycle/gateway-class=edge.shop', '.statusAddress.service.name=edge', '.statusAddress.service.namespace=shop',
      '.namespaces=shop,web',
    ]);
    expect(objectOf(edge.gatewayClass)).toMatchObject({
      metadata: { labels: { 'cdk8s-lifecycle/gateway-class': 'edge.shop' } },
      spec: { controllerName: 'traefik.io/gateway-controller' },
    });
    expect(traefikOf(edge).args).toContain('--providers.kubernetesingress=true');
  });

  test('tells apart classes whose names are too long for a label', () => {
    const labels = ['a', 'b'].map((end) => {
      const edge = withGateway(CONTROLLERS.traefik, { className: `${'x'.repeat(70)}.${end}` });
      const label = objectOf(edge.gatewayClass).metadata.labels['cdk8s-lifecycle/gateway-class'];
      expect(flags(edge)).toContain(`.labelSelector=cdk8s-lifecycle/gateway-class=${label}`);
      return label;
    });
    expect([new Set(labels).size, labels[0].length]).toEqual([2, 63]);
  });

  test('has started only when a route of its own class answers, on a port that is not public', () => {
    const edge = withGateway(CONTROLLERS.traefik);
    const { startupProbe: { httpGet }, readinessProbe } = traefikOf(edge);
    const [route] = ofKind(edge, 'HTTPRoute');
    const { spec } = ofKind(edge, 'Gateway').find(({ metadata }) => metadata.name === route.spec.parentRefs[0].name);
    expect(route.spec.rules[0].matches).toEqual([{ path: { type: 'Exact', value: httpGet.path } }]);
    expect(spec).toMatchObject({ gatewayClassName: edge.className, listeners: [{ port: httpGet.port }] });
    expect(objectOf(edge.service).spec.ports.map(({ targetPort }) => targetPort)).not.toContain(httpGet.port);
    expect(readinessProbe.httpGet.path).toBe('/ping');
  });

  test("drains an entry point of the user's own, and limits its connections, once a listener is on it", () => {
    const stopFlags = (listeners) => {
      const edge = withGateway(traefikWith('--entryPoints.partners.address', ':9000/tcp'), { gatewayApi: { listeners }, preStopDelay: Duration.seconds(9) });
      edge.service.bind(8081, { name: 'partners', targetPort: 9000 });
      return [objectOf(edge.gateway).spec.listeners.at(-1), traefikOf(edge).args.filter((flag) => flag.includes('partners.transport'))];
    };
    expect(stopFlags([{ port: 80 }, { port: 8081 }])).toEqual([expect.objectContaining({ name: 'http-8081', port: 9000 }), [
      '--entryPoints.partners.transport.lifeCycle.graceTimeOut=30s', '--entryPoints.partners.transport.keepAliveMaxTime=3s',
    ]]);
    expect(stopFlags([{ port: 80 }])[1]).toEqual([]);
  });

  test.each([
    [undefined, false], ['traefik:v3.7.9@sha256:0a', false], ['traefik:v3.8', true], ['traefik:v3', true], ['example/traefik:1.2', true],
  ])('may list every kind that the provider of %s waits for', (image, isNewer) => {
    const edge = withGateway(IngressController.traefik({ image }));
    const may = (kinds) => kinds.map((kind) => can(edge, 'list', kind));
    expect(may(['configmaps', `${GROUP}:tlsroutes`, `${GROUP}:backendtlspolicies`])).toEqual([true, true, true]);
    expect(may([`${GROUP}:listenersets`, `${GROUP}:tcproutes`])).toEqual([isNewer, isNewer]);
  });
});

describe('Kong', () => {
  test('has a controller name of its own in each install', () => {
    const edge = withGateway(CONTROLLERS.kong);
    const installs = [edge, new IngressControllerWithMesh(Chart.of(edge), 'Other', { controller: CONTROLLERS.kong, gatewayApi: {} })];
    const names = installs.map((each) => objectOf(each.gatewayClass).spec.controllerName);
    expect(installs.map((each) => kongVariables(each).CONTROLLER_GATEWAY_API_CONTROLLER_NAME)).toEqual(names);
    expect(names[0]).not.toBe(names[1]);
  });

  test('accepts its Gateway itself, and finds nothing to write in it', () => {
    const edge = withGateway(CONTROLLERS.kong);
    const variables = kongVariables(edge);
    expect(objectOf(edge.gatewayClass).metadata.annotations).toEqual({ 'konghq.com/gatewayclass-unmanaged': 'true' });
    expect(objectOf(edge.gateway).metadata.annotations).toEqual({ 'konghq.com/publish-service': variables.CONTROLLER_PUBLISH_SERVICE });
    expect(['GATEWAY', 'HTTPROUTE', 'GRPCROUTE', 'REFERENCE_GRANT'].map((part) => variables[`CONTROLLER_ENABLE_CONTROLLER_GWAPI_${part}`]))
      .toEqual(Array(4).fill('true'));
  });
});

test('a custom controller is told its class and its Gateway', () => {
  const edge = withGateway(customController({ gatewayControllerName: 'example.com/gateway' }), { metadata: { name: 'edge' } });
  expect(envOf(containerOf(podOf(edge.deployment), 'gate'))).toMatchObject({ GATEWAY_CLASS: 'edge.shop', GATEWAY: 'shop/edge' });
  expect(objectOf(edge.gatewayClass).spec.controllerName).toBe('example.com/gateway');
  expect(objectOf(withGateway(CONTROLLERS.custom).gatewayClass).spec.controllerName).toBe('example.com/gate');
});

describe('a provider that the user turns on', () => {
  const warningsFor = (props) => {
    synth(install(props));
    return warnings();
  };

  test.each([
    ['--providers.kubernetesgateway', { controller: traefikWith('--providers.kubernetesGateway') }],
    ['--providers.kubernetesgateway.nativelbbydefault', { controller: traefikWith('--providers.kubernetesGateway.nativeLBByDefault=false') }],
    ['--providers.kubernetesgateway.experimentalchannel', { controller: traefikWith('--providers.kubernetesGateway.experimentalChannel'), gatewayApi: {} }],
    ['CONTROLLER_ENABLE_CONTROLLER_GWAPI_GATEWAY', { controller: kongWith({ CONTROLLER_ENABLE_CONTROLLER_GWAPI_GATEWAY: 'true' }) }],
    ['--enable-controller-gwapi-httproute', { controller: IngressController.kong({ controllerArgs: ['--enable-controller-gwapi-httproute'] }) }],
    ['CONTROLLER_FEATURE_GATES', { controller: kongWith({ CONTROLLER_FEATURE_GATES: 'FillIDs=true,GatewayAlpha=true' }), gatewayApi: {} }],
  ])('by %s has no rights', (setting, props) => {
    expect(warningsFor(props)).toEqual([expect.stringMatching(new RegExp(`shop/Edge: ${setting} turns on .* lacks rights: .*Fix: `))]);
  });

  test('is told which rights are still missing', () => {
    const extraRules = [{ apiGroup: GROUP, resources: ['*'], verbs: ['*'] }, { resources: ['namespaces'] }];
    expect(warningsFor({ controller: traefikWith('--providers.kubernetesgateway=true'), extraRules })).toEqual([expect.stringContaining('rights: configmaps. Fix')]);
  });

  test("by a variable of Traefik's stays off", () => {
    const controller = IngressController.traefik({ envVariables: { TRAEFIK_PROVIDERS_KUBERNETESGATEWAY: EnvValue.fromValue('true') } });
    expect(warningsFor({ controller })).toEqual([expect.stringMatching(/shop\/Edge: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY has no effect.*Fix: /)]);
  });

  test.each([
    ['with gatewayApi', { controller: traefikWith('--providers.kubernetesgateway.throttleDuration=1s'), gatewayApi: {} }],
    ['with rights', {
      controller: traefikWith('--providers.kubernetesgateway'),
      extraRules: [{ apiGroup: GROUP, resources: ['*'], verbs: ['list', 'watch', 'update'] }, { resources: ['namespaces', 'configmaps'] }],
    }],
    ['and off', { controller: traefikWith('--providers.kubernetesgateway=false') }],
    ['by a variable and off by its flag', {
      controller: IngressController.kong({
        controllerEnvVariables: { CONTROLLER_ENABLE_CONTROLLER_GWAPI_GATEWAY: EnvValue.fromValue('true') },
        controllerArgs: ['--enable-controller-gwapi-gateway=false'],
      }),
    }],
  ])('%s gives no warning', (_name, props) => {
    expect(warningsFor(props)).toEqual([]);
  });
});

describe('bad input', () => {
  const expectFault = (edge, cause) => expect(() => synth(edge)).toThrow(new RegExp(`shop/Edge\\b.*${cause}.*Fix: `));
  const listening = (...listeners) => ({ gatewayApi: { listeners } });

  test.each([
    ["port 8000, which the controller's Service does not have", { controller: CONTROLLERS.traefik, ...listening({ port: 8000 }) }],
    ["port 80, which the controller's Service does not have", { controller: customController({ ports: [{ port: 8080 }] }) }],
    ["port 443, which the controller's Service does not have", { controller: CONTROLLERS.custom, ...listening(TLS) }],
    ['Service sends nothing', { controller: customController({ ports: [{ port: 80, protocol: Protocol.UDP }] }) }],
    ['container port 8000, on which the controller does not listen', { controller: traefikWith('--entryPoints.web.address=:9000') }],
    ['container port 8443, on which the controller does not listen', { controller: kongWith({ KONG_PROXY_LISTEN: '0.0.0.0:8000' }, 'envVariables'), ...listening(TLS) }],
    ['port 443 has no Secret', listening({ port: 443 })],
    ['on a port for TLS, and has no Secret', { controller: traefikWith('--entryPoints.web.http.tls.options=strict') }],
    ['"" cannot be the name of a Secret', listening({ ...TLS, tlsSecretName: '' })],
    ['"certs/shop" cannot be the name of a Secret', listening({ ...TLS, tlsSecretName: 'certs/shop' })],
    ['serves no TLS on container port 8000', listening({ ...TLS, port: 80 })],
    ['only one is plain HTTP', { controller: CONTROLLERS.traefik, ...listening({ port: 80 }, { ...TLS, port: 80 }) }],
    ['port and the host name of "https"', listening(TLS, { ...TLS, name: 'second' })],
    ['Two listeners are named "web"', listening({ port: 80, name: 'web' }, { ...TLS, name: 'web' })],
    ['"Web" cannot be the name of a listener', listening({ port: 80, name: 'Web' })],
    ['has 0 listeners', listening()],
    ['has 65 listeners', listening(...Array.from({ length: 65 }, (_, index) => ({ port: 80, hostname: `h${index}.example.com` })))],
    ['"a,b" in gatewayApi.routeNamespaces', { gatewayApi: { routeNamespaces: ['a,b'] } }],
    ['"bank", which the controller does not watch', { gatewayApi: { routeNamespaces: ['bank'] }, watchedNamespaces: ['web'] }],
    ['needs Traefik 3.7', { controller: IngressController.traefik({ image: 'traefik:v3.6.24' }) }],
    ['set --providers.kubernetesgateway.labelselector', { controller: traefikWith('--providers.kubernetesGateway.labelSelector=a=b') }],
    ['set --providers.kubernetesgateway.namespaces', { controller: traefikWith('--providers.kubernetesGateway.namespaces=web') }],
    ['set --providers.kubernetesgateway.gateways', { controller: traefikWith('--providers.kubernetesGateway.gateways[0].name=edge') }],
    ['set --providers.kubernetesgateway,', { controller: traefikWith('--providers.kubernetesGateway=false') }],
    ['set CONTROLLER_GATEWAY_API_CONTROLLER_NAME', { controller: kongWith({ CONTROLLER_GATEWAY_API_CONTROLLER_NAME: 'example.com/kong' }) }],
    ['set CONTROLLER_ENABLE_CONTROLLER_GWAPI_GATEWAY', { controller: kongWith({ CONTROLLER_ENABLE_CONTROLLER_GWAPI_GATEWAY: 'false' }) }],
    ['set --publish-service', { controller: IngressController.kong({ controllerArgs: ['--publish-service', 'a/b'] }) }],
    ['"gate" cannot be the controller name', { controller: customController({ gatewayControllerName: 'gate' }) }],
  ])('%s', (cause, props) => {
    expectFault(install({ gatewayApi: {}, ...props }), cause);
  });

  test.each([
    'Shop.example.com', 'https://shop.example.com', 'shop.example.com:443', 'shop.example.com.', '*', '*shop.example.com', 'a.*.example.com', '192.0.2.1',
    'shop_1.example.com', ' shop.example.com', '', `${'a.'.repeat(127)}a`,
  ])('the host name "%s"', (hostname) => {
    expectFault(install(listening({ port: 80, hostname })), 'has the host name .* does not allow');
  });

  test("a patch that adds a listener by the Service's port, which Traefik would not accept", () => {
    const edge = withGateway(CONTROLLERS.traefik);
    edge.gateway!.addJsonPatch(JsonPatch.add('/spec/listeners/-', { name: 'more', protocol: 'HTTP', port: 80, hostname: 'shop.example.com' }));
    expectFault(edge, '"more" has port 80');
  });
});
