import { ControllerRule } from '../rule';

/** A setting of the user's own that turns on a part of a controller's Gateway API support. */
export interface GatewaySwitch {
  readonly setting: string;
  /** The rights without which that part does not work. */
  readonly needs: ControllerRule[];
}

/** A warning for the first switch that the rules do not cover. */
export function missingRights(switches: GatewaySwitch[], rules: ControllerRule[], hasGatewayApi: boolean): string | undefined {
  for (const { setting, needs } of switches) {
    const missing = needs.flatMap((need) => need.resources.filter((resource) => !rules.some((rule) => covers(rule, need, resource))));
    if (missing.length === 0) continue;
    const fix = hasGatewayApi ? 'Add those rights to extraRules.' : 'Set gatewayApi and remove the setting, or add those rights to extraRules.';
    return `${setting} turns on Gateway API support for which the controller lacks rights: ${missing.join(', ')}. Fix: ${fix}`;
  }
  return undefined;
}

function covers({ apiGroup = '', resources, verbs = ['get', 'list', 'watch'] }: ControllerRule, need: ControllerRule, resource: string): boolean {
  const has = (list: string[] | undefined, item: string): boolean => [item, '*'].some((name) => list?.includes(name));
  return has([apiGroup], need.apiGroup ?? '') && has(resources, resource) && (need.verbs ?? ['list', 'watch']).every((verb) => has(verbs, verb));
}
