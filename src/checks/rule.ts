import { Severity } from './finding';
import { Subject } from './subject';

export interface Fault {
  readonly severity: Severity;
  readonly message: string;
  /** In place of the rule's own. */
  readonly fix?: string;
}

/** What `docs/checks.md` says of a rule. The texts are Markdown, except for `fix`, which findings carry too. */
export interface RuleInfo {
  /** Users' manifests name it in suppressions, so it never changes. */
  readonly id: string;
  readonly description: string;
  /** When a finding is an error, and when a warning. */
  readonly severity: string;
  /** What looks like the fault and is not reported. */
  readonly passes?: string;
  readonly fix: string;
}

export interface Rule extends RuleInfo {
  check(subject: Subject): Fault[];
}

export function error(message: string, fix?: string): Fault {
  return { severity: Severity.ERROR, message, fix };
}

export function warning(message: string, fix?: string): Fault {
  return { severity: Severity.WARNING, message, fix };
}

export function errorIf(certain: boolean, message: string, fix?: string): Fault {
  return (certain ? error : warning)(message, fix);
}
