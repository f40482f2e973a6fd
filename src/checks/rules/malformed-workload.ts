import { RuleInfo } from '../rule';

/** Reported in place of the other rules, which need a workload that can be read. */
export const malformedWorkload: RuleInfo = {
  id: 'malformed-workload',
  description: 'A workload that cannot be rendered, or whose pod template has a missing or mistyped field. No other rule runs on it.',
  severity: 'Error.',
  passes: 'Nulls, empty maps, whole numbers for strings and digits for numbers, which are read as `PodLifecycle` reads them.',
  fix: 'Correct what the message names.',
};
