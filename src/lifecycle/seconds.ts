import { Duration } from 'cdk8s';
import { InputError } from '../kubernetes/input-error';

/** Kubernetes counts hooks and grace periods in whole seconds, and so does client-go its backoff. */
export function wholeSeconds(duration: Duration, field: string, least?: number): number;
export function wholeSeconds(duration: Duration | undefined, field: string, least?: number): number | undefined;
export function wholeSeconds(duration: Duration | undefined, field: string, least: number = 0): number | undefined {
  if (duration === undefined) return undefined;
  if (typeof duration?.toMilliseconds !== 'function') {
    throw new InputError(`${field} is ${JSON.stringify(duration)}, which is not a Duration.`, 'Write it as in Duration.seconds(10).');
  }
  const seconds = Math.round(duration.toMilliseconds({ integral: false })) / 1000;
  if (!Number.isSafeInteger(seconds) || seconds < least) {
    throw new InputError(`${field} is ${seconds} s, which would be ignored or rejected.`, `Use a whole number of seconds, ${least} or more.`);
  }
  return seconds;
}
