import { attempt } from './attempt';
import { Finding } from './finding';
import { misspellings } from './misspelt';
import { error, Fault, RuleInfo } from './rule';
import { RULES } from './rules';
import { malformedWorkload } from './rules/malformed-workload';
import { readSubject } from './subject';
import { suppressionKey, suppressionReason } from './suppression';
import { metadataOf, Surroundings } from './surroundings';
import { InputError } from '../kubernetes/input-error';
import { Json } from '../kubernetes/pod-types';
import { Target } from '../pod/intent';

export interface Candidate {
  /** An object for which `isWorkload` holds. */
  readonly workload: Json;
  /** Where it came from: a construct or a file. */
  readonly path: string;
  readonly target: Target;
}

/** Runs every rule on one workload. */
export function judge(candidate: Candidate, surroundings: Surroundings, injectedByDefault: boolean): Finding[] {
  const subject = attempt(() => readSubject(candidate.workload, candidate.target, surroundings, injectedByDefault));
  if (subject instanceof InputError) return report(candidate, malformedWorkload, [error(subject.problem, subject.fix)]);
  return RULES.flatMap((rule) => report(candidate, rule, rule.check(subject)));
}

/** Looks at any object, a workload or not, for what would mislead the rules. */
export function proofread(object: Json, path: string): Finding[] {
  return report({ workload: object, path }, malformedWorkload, misspellings(object));
}

/** The faults as findings, unless the workload suppresses the rule. */
export function report({ workload, path }: Omit<Candidate, 'target'>, rule: RuleInfo, faults: Fault[]): Finding[] {
  if (faults.length === 0) return [];
  const reason = suppressionReason(workload, rule.id);
  if (reason) return [];
  const note = reason === undefined ? '' : ` The annotation ${suppressionKey(rule.id)} gives no reason, so it does not count.`;
  const resource = `${workload.kind}/${metadataOf(workload).name ?? ''}`;
  return faults.map(({ severity, message, fix = rule.fix }) => ({ ruleId: rule.id, severity, resource, path, message: message + note, fix }));
}
