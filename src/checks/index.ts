export { type Finding, Fixable, Severity } from '../findings/finding';
export { RuleLevel } from '../findings/levels';
export { LifecycleChecks, type LifecycleChecksOptions, type LifecycleChecksProps } from './lifecycle-checks';
export { LifecycleChecksPlugin } from './plugin';
export type { LifecycleChecksPluginProps } from './plugin-props';
export type { SuppressOptions } from './suppression';
