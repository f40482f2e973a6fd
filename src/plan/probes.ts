import { Container, Probe, PROBE_FIELDS } from '../kubernetes/pod-types';
import { patienceOf } from '../view/probes';

/** How long a container may take to start: `startupTimeout`, or longer if a probe of its own allows for that. */
export function startAllowance(container: Container, startupTimeout: number): number {
  return Math.max(startupTimeout, ...PROBE_FIELDS.flatMap((field) => container[field] ?? []).map(patienceOf));
}

/** A probe with the same action that tries each second. */
export function startupProbeLike({ exec, httpGet, tcpSocket, grpc, timeoutSeconds }: Probe, seconds: number): Probe {
  return { exec, httpGet, tcpSocket, grpc, timeoutSeconds, periodSeconds: 1, failureThreshold: Math.min(seconds, 2 ** 31 - 1) };
}
