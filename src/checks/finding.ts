/** How sure a finding is. */
export enum Severity {
  /** The manifest is certain to misbehave. It fails the synth. */
  ERROR = 'ERROR',
  /** It is likely to, unless something that the manifest does not show puts it right. */
  WARNING = 'WARNING',
}

/** A lifecycle fault in a workload. */
export interface Finding {
  /** The rule that found it, as in `job-never-completes`. */
  readonly ruleId: string;

  /** How sure it is. */
  readonly severity: Severity;

  /** The workload's kind and name, as in `Job/migrate`. */
  readonly resource: string;

  /** The construct path of the `ApiObject` that holds the workload. */
  readonly path: string;

  /** What is wrong. */
  readonly message: string;

  /** What to do about it. */
  readonly fix: string;
}
