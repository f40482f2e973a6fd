import { Container, Probe, PROBE_FIELDS } from '../kubernetes/pod-types';

/** How long a probe may fail before the kubelet gives up. The API server takes a 0 for "not set". */
export function patienceOf({ initialDelaySeconds = 0, periodSeconds, failureThreshold }: Probe): number {
  return initialDelaySeconds + (periodSeconds || 10) * (failureThreshold || 3);
}

/** How long a container may take to start, unless the user says otherwise. */
export const DEFAULT_STARTUP_TIMEOUT = 120;

/** How long a container may take to start: `startupTimeout`, or longer if a probe of its own allows for that. */
export function startAllowance(container: Container, startupTimeout: number): number {
  return Math.max(startupTimeout, ...PROBE_FIELDS.flatMap((field) => container[field] ?? []).map(patienceOf));
}

/** A probe with the same action that tries each second. */
export function startupProbeLike({ exec, httpGet, tcpSocket, grpc, timeoutSeconds }: Probe, seconds: number): Probe {
  return { exec, httpGet, tcpSocket, grpc, timeoutSeconds, periodSeconds: 1, failureThreshold: Math.min(seconds, 2 ** 31 - 1) };
}
