import { describeAll } from './run';
import { diagramPlan } from '../../explain/diagram';
import { explainPlan } from '../../explain/explain';
import { printable } from '../../findings/printable';
import { InputError } from '../../kubernetes/input-error';
import { Plan } from '../../plan/plan';
import { intentFor } from '../config/intent';
import { formatOmissions, omissionsOf } from '../formats/summary';
import { CommonFlags, readInput } from '../input/manifests';
import { Terminal } from '../terminal';

export interface ExplainFlags extends CommonFlags {
  readonly diagram?: boolean;
}

const AFTER_APPLY = 'This shows each pod as it would be after `cdk8s-lifecycle apply`, not as it is now.\n';

/** Prints the plans that `apply` would carry out. @returns the exit code. */
export async function explainCommand(paths: readonly string[], flags: ExplainFlags, terminal: Terminal): Promise<number> {
  const input = await readInput(paths, flags, terminal);
  // Mermaid takes one chart at a time, and in Markdown any number.
  const describe = flags.diagram ? (plan: Plan): string => `\`\`\`mermaid\n${diagramPlan(plan)}\`\`\`\n` : explainPlan;
  const texts = describeAll(input, (manifest) => intentFor(manifest, input.config), describe).flatMap(({ manifest, texts: plans }) => {
    if (!(plans instanceof InputError)) return plans;
    const address = { ...manifest.address, path: [...manifest.address.path, ...plans.field ?? []] };
    terminal.stderr.write(`${printable(manifest.source.error(address, `There is no plan for this workload. ${plans.problem}`, plans.fix).message)}\n`);
    return [];
  });

  if (texts.length === 0) terminal.stderr.write('There is no workload to explain.\n');
  else terminal.stdout.write([AFTER_APPLY, ...texts].join('\n'));
  terminal.stderr.write(formatOmissions(omissionsOf(input)));
  return 0;
}
