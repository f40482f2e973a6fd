import { Probe } from 'cdk8s-plus-27';
import { IngressController, IngressControllerWithMesh } from '../../src';
import { chartFor, NATIVE, synth } from '../support/synth';

export function customController(options = {}) {
  return IngressController.custom({
    controllerName: 'example.com/gate',
    containers: [{ name: 'gate', image: 'example/gate', ports: [{ number: 9000 }], readiness: Probe.fromHttpGet('/ready', { port: 9000 }) }],
    ports: [{ port: 80, targetPort: 8080 }],
    ...options,
  });
}

export const CONTROLLERS = { kong: IngressController.kong(), traefik: IngressController.traefik(), custom: customController() };

/** The construct `shop/Edge`: Kong, unless the props say otherwise. */
export function install(props = {}, target: any = NATIVE, chartProps = {}) {
  return new IngressControllerWithMesh(chartFor(target, chartProps), 'Edge', { controller: IngressController.kong(), ...props });
}

export function ofKind(construct, kind) {
  return synth(construct).filter((object) => object.kind === kind);
}

export function envOf(container) {
  return Object.fromEntries(container.env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom]));
}

/** Whether the install's ServiceAccount may do this, by RBAC's rules. `resource` is as in `networking.k8s.io:ingresses`. */
export function can(edge, verb, resource, namespace?) {
  const [name, group = ''] = resource.split(':').reverse();
  const objects = synth(edge);
  return objects
    .filter(({ subjects }) => subjects?.some((subject) => subject.name === edge.serviceAccount.name && subject.namespace === 'shop'))
    .filter(({ kind, metadata }) => kind === 'ClusterRoleBinding' || metadata.namespace === namespace)
    .flatMap(({ roleRef, metadata }) => objects.find((role) =>
      role.kind === roleRef.kind && role.metadata.name === roleRef.name && role.metadata.namespace === metadata.namespace).rules)
    .some((rule) => rule.apiGroups.includes(group) && rule.resources.includes(name) && rule.verbs.includes(verb));
}
