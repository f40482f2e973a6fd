import { Probe } from '../kubernetes/pod-types';

/** How long a probe may fail before the kubelet gives up. The API server takes a 0 for "not set". */
export function patienceOf({ initialDelaySeconds = 0, periodSeconds, failureThreshold }: Probe): number {
  return initialDelaySeconds + (periodSeconds || 10) * (failureThreshold || 3);
}
