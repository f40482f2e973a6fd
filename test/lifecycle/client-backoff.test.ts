import { Duration } from 'cdk8s';
import { BackoffSchedule } from '../../src';

test.each([
  [{}, [1, 2, 4, 8, 16, 32, 64, 120, 120, 120], 487],
  [{ baseDelay: Duration.seconds(3), maxDelay: Duration.seconds(10) }, [3, 6, 10, 10, 10, 10, 10, 10, 10, 10], 89],
  [{ enabled: false }, Array(10).fill(1), 10],
])('schedule %#', (backoff, waits, total) => {
  const schedule = BackoffSchedule.of(backoff);
  expect([schedule.waits.map((wait) => wait.toSeconds()), schedule.total.toSeconds()]).toEqual([waits, total]);
});

test('a backoff that client-go would ignore has no schedule', () => {
  expect(() => BackoffSchedule.of({ baseDelay: Duration.millis(500) })).toThrow('whole number of seconds');
});
