import { Rule, warning } from './rule';
import { Container } from '../kubernetes/pod-types';
import { traceHook } from '../programs/container-commands';
import { missingProgram } from '../programs/images';
import { isQuickUtility } from '../programs/utilities';
import { Call } from '../shell';
import { hooksOf } from '../view/pod-view';

const NEEDS_SHELL = 'Run it in a shell: ["sh", "-c", "..."].';

type Obstacle = [cause: string, fix: string];

export const hookCannotRun: Rule = {
  id: 'hook-cannot-run',
  description: 'An exec hook that fails as it is written: with `$(VAR)`, which the kubelet expands in `command` and `args` but not in hooks; ' +
    'with shell syntax and no shell; or with a shell or `sleep` in an image that is known to have none, such as a distroless one.',
  severity: 'Warning.',
  passes: '`$VAR` and `$(command)` in a shell script, and a program in a mounted volume.',
  fix: 'Write the hook so that the image can run it. The sleep action needs nothing of the image.',
  reportedByApply: true,
  check: (view) => hooksOf(view).filter(({ owner }) => owner.role !== 'helper').flatMap(({ owner: { name, container, steps }, phase, field }) => {
    const [found] = steps[phase].flatMap((step) => step.kind === 'exec' ? obstaclesTo(step.command, container) : []);
    const result = phase === 'postStart' ? 'A failed postStart hook has the container killed.' : 'The stop signal follows a failed preStop hook at once.';
    return found ? [warning(field, `The ${phase} hook of container "${name}" ${found[0]}. ${result}`, found[1])] : [];
  }),
};

function obstaclesTo(command: readonly string[], container: Container): Obstacle[] {
  const missing = missingProgram(container, command);
  if (missing) return [[`runs ${missing}, which the image ${container.image} does not have`, hookCannotRun.fix]];
  return traceHook(command, container).calls.flatMap((call) => {
    const variable = referenceIn(call, container);
    if (variable) return [[`has $(${variable}), which the kubelet does not expand in a hook`, `Use a shell and $${variable}, as in ["sh", "-c", "sleep $${variable}"].`]];
    if (call.program === 'sleep' && call.args.length === 0 && call.literal) {
      return [['runs sleep with no time', 'Give a shell its whole script as one word, as in ["sh", "-c", "sleep 10"].']];
    }
    return call.parents.length === 0 && call.path === command[0] ? shellSyntaxIn(call) : [];
  });
}

/** The name in a `$(NAME)` that is meant for the kubelet. A shell takes it for a command, and any other program for text. */
function referenceIn(call: Call, { env = [] }: Container): string | undefined {
  const isVariable = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name) || (!isQuickUtility(call) && env.some((variable) => variable.name === name));
  if (call.substituted && call.args.length === 0 && isVariable(call.path)) return call.path;
  if (call.parents.length > 0 && isQuickUtility(call)) return undefined;
  return [call.path, ...call.args].flatMap((word) => [...word.matchAll(/\$\(([\w.-]+)\)/g)].map(([, name]) => name)).find(isVariable);
}

function shellSyntaxIn({ path, program, args }: Call): Obstacle[] {
  if (/\s/.test(path.trim())) return [[`has "${path.trim().split('\n')[0]}" as the name of one program`, `Make each word an item of the list. Or: ${NEEDS_SHELL}`]];
  // `find -exec` ends with a `;` of its own, and other programs may hand their words to a shell.
  if (!/^(?:sleep|kill|curl|wget|nginx|touch|echo)$/.test(program)) return [];
  const syntax = args.find((arg) => /^(?:&&|\|\|?|;|>>?|\$[A-Za-z_]\w*|\$\{\w+\})$/.test(arg) || (program === 'sleep' && arg.includes(';')));
  return syntax ? [[`has "${syntax}", and no shell to read it`, NEEDS_SHELL]] : [];
}
