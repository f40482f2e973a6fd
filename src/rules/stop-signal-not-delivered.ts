import { commandField, editLastCommand, nameOf } from './commands';
import { Fault, info, Rule, strikingAt, warning } from './rule';
import { Container } from '../kubernetes/pod-types';
import { commandText, environmentOf, traceContainer } from '../programs/container-commands';
import { shellOf } from '../programs/images';
import { isHousekeeping } from '../programs/utilities';
import { Call, ParentShell, Trace } from '../shell';
import { ContainerView } from '../view/container-view';

const PACKAGE_MANAGER = /^(?:npm|npx|yarn|pnpm)$/;
/** What a script runs only to stay alive, or to pass on a log. */
const IDLE = /^(?:sleep|tail|wait)$/;

type Verdict = 'stays' | 'depends' | 'goes';

export const stopSignalNotDelivered: Rule = {
  id: 'stop-signal-not-delivered',
  description: 'A container whose first process does not pass the stop signal on to the app: a script that runs it without `exec` or a trap, ' +
    'a pipeline, or a package manager, as in `npm start`. The app is killed with no chance to finish its work.',
  severity: 'Warning. Info where it depends on which shell `sh` is: bash and BusyBox replace themselves with a script\'s last command, and Debian\'s dash does not. ' +
    'Info too for a script that only loops, and where a `preStop` hook may stop the app in a way that we do not know.',
  passes: 'Jobs, a script with a trap, a `preStop` hook that stops the server, and an init that signals the whole process group, such as dumb-init or `tini -g`.',
  fix: 'Start the app with exec, as the script\'s last command and outside any pipeline.',
  autoFix: 'Unsafe: puts `exec` before the app, if that is the script\'s last command.',
  check: ({ isJob, gracePeriod, apps, sidecars }) =>
    isJob || gracePeriod === 0 ? [] : [...apps, ...sidecars].flatMap((owner) => checkContainer(owner) ?? []).map((fault) => strikingAt(gracePeriod, fault)),
};

function checkContainer(owner: ContainerView): Fault | undefined {
  const { name, container, preStop } = owner;
  if ((!container.command && !container.args) || preStop.stopsServer) return undefined;
  const trace = traceContainer(container);
  const app = appIn(trace);
  if (!app || trace.trapsStop || signalsGroup(app, container)) return undefined;
  const remedy = editLastCommand(owner, (command) => command.startsWith(app.path) && !app.pipe && app.job === undefined ? `exec ${command}` : undefined);
  const report = (isLikely: boolean, message: string, fix?: string): Fault =>
    (isLikely && !preStop.mayWait && !app.repeats ? warning : info)(commandField(owner), message, fix, remedy);

  const verdicts = app.parents.map((parent) => verdictOn(parent, container));
  if (verdicts.includes('stays')) {
    const how = app.pipe ? 'in a pipeline' : app.job !== undefined ? 'in the background with no trap' : 'without exec';
    const fix = app.job === undefined ? undefined : 'Start the app with exec, or forward the signal: trap \'kill $pid; wait $pid\' TERM.';
    return report(true, `The script of container "${name}" runs ${nameOf(app)} ${how}, so the stop signal reaches only the shell.`, fix);
  }
  if (PACKAGE_MANAGER.test(app.program)) {
    // It hands the signal to the `sh` that runs the package's script.
    const message = `Container "${name}" starts its app through ${app.program}, which leaves a shell between the stop signal and the app.`;
    return report(shellOf(container) !== 'busybox', message, 'Run the app itself, as in ["node", "server.js"].');
  }
  return verdicts.includes('depends')
    ? report(false, `The script of container "${name}" runs ${nameOf(app)} without exec. Where sh stays its parent, as Debian's does, the stop signal reaches only the shell.`)
    : undefined;
}

/** The command that the container is there to run: the last that is no housekeeping, or the head of its pipeline. */
function appIn({ calls, complete }: Trace): Call | undefined {
  const own = calls.filter(({ trap, substituted }) => !trap && !substituted);
  const work = own.filter((call) => !isHousekeeping(call) && !IDLE.test(call.program) && call.pipe !== 'later');
  const app = work.at(-1);
  if (!complete || !app) return undefined;
  const after = own.slice(own.lastIndexOf(app) + 1).filter(({ pipe }) => pipe !== 'later');
  // What is followed by an exec, a sourced file or an idle wait only sets things up.
  if (app.parents.length > 0 && work.some(({ parents }) => parents.length === 0)) return undefined;
  if (after.some(({ program }) => program === '.' || program === 'source')) return undefined;
  const idles = after.some(({ program, args, repeats }) => program === 'tail' || (program === 'sleep' && (repeats || !(Number(args[0]) < 3600))));
  return idles && app.job === undefined && !app.repeats ? undefined : app;
}

function signalsGroup({ launchers }: Call, container: Container): boolean {
  return launchers.some(({ program, args }) => program === 'dumb-init' ? !args.includes('-c') && !args.includes('--single-child')
    : /^(?:tini|catatonit)/.test(program) && (args.some((arg) => /^-[a-z]*g/.test(arg)) || environmentOf(container).has('TINI_KILL_PROCESS_GROUP')));
}

/** Whether the shell stays the parent of the command. */
function verdictOn({ program, last }: ParentShell, container: Container): Verdict {
  const shell = program === 'sh' ? shellOf(container) : program === 'ash' ? 'busybox' : program;
  if (!last || shell === 'dash') return 'stays';
  if (shell === 'bash') return last === 'alone' ? 'goes' : 'stays';
  // BusyBox takes a command for the last only if the script's text ends with it.
  return shell === 'busybox' && !commandText(container).endsWith('\n') ? 'goes' : 'depends';
}
