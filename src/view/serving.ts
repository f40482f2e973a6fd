import { ContainerView } from './container-view';
import { PodView } from './pod-view';
import { Container } from '../kubernetes/pod-types';
import { loopbackPortsOf } from '../programs/loopback';

/** The app, or else the sidecar, that declares one of these ports by number or name. */
export function containerOnPorts({ apps, sidecars }: PodView, ports: readonly (number | string)[]): ContainerView | undefined {
  return [...apps, ...sidecars].find(({ container }) =>
    container.ports?.some(({ containerPort, name }) => ports.some((port) => port === containerPort || port === name)));
}

/** Where a Service is known, only a port that it sends to is sure to be opened. */
export function portToProbe(container: Container, servicePorts: readonly (number | string)[]): number | undefined {
  const closed = loopbackPortsOf(container);
  return container.ports?.find(({ containerPort, name = '', protocol = 'TCP' }) => protocol === 'TCP' && !closed.includes(containerPort) &&
    (servicePorts.length === 0 || servicePorts.includes(containerPort) || servicePorts.includes(name)))?.containerPort;
}
