import { Severity } from '../findings/finding';
import { notice } from '../findings/notices';
import { Problem, RuleInfo } from '../findings/problem';
import { FieldPath } from '../kubernetes/json';
import { PodView } from '../view/pod-view';

/** A problem, less what its rule says for it. */
export interface Fault {
  readonly severity: Severity;
  /** From the object's root. */
  readonly field: FieldPath;
  readonly message: string;
  /** In place of the rule's own. */
  readonly fix?: string;
}

export interface Rule extends RuleInfo {
  /** Whether `apply()` reports it on its own output, because it finds something that a user would take to be fixed. */
  readonly reportedByApply?: boolean | ((view: PodView) => boolean);
  check(view: PodView): Fault[];
}

export function error(field: FieldPath, message: string, fix?: string): Fault {
  return { severity: Severity.ERROR, field, message, fix };
}

export function warning(field: FieldPath, message: string, fix?: string): Fault {
  return { severity: Severity.WARNING, field, message, fix };
}

export function info(field: FieldPath, message: string, fix?: string): Fault {
  return { severity: Severity.INFO, field, message, fix };
}

export function errorIf(certain: boolean, field: FieldPath, message: string, fix?: string): Fault {
  return (certain ? error : warning)(field, message, fix);
}

export function problemOf(rule: RuleInfo, { severity, message, fix = rule.fix, field }: Fault): Problem {
  return { ruleId: rule.id, severity, message, fix, field };
}

/** One bad rule must not end a synth, so a rule that throws becomes a warning. */
export function runRules(rules: readonly Rule[], view: PodView): Problem[] {
  const problems: Problem[] = [];
  for (const rule of rules) {
    try {
      for (const fault of rule.check(view)) problems.push(problemOf(rule, fault));
    } catch (thrown) {
      problems.push(notice('rule-failed', [], `The rule ${rule.id} could not check this workload: ${(thrown as Error).message}.`));
    }
  }
  return problems;
}
