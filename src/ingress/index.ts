export type { CustomControllerOptions } from './custom';
export type { GatewayApiOptions, GatewayListener, HttpRouteOptions } from './gateway/options';
export { IngressController } from './ingress-controller';
export { IngressControllerWithMesh } from './ingress-controller-with-mesh';
export type { KongOptions } from './kong';
export { type ControllerAutoscaling, ExternalTrafficPolicy, type IngressControllerWithMeshProps } from './props';
export { type ControllerRule, ControllerRuleScope } from './rule';
export type { TraefikOptions } from './traefik';
