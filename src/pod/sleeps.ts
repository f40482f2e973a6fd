import { Step } from './intent';

const SHELLS = /^(sh|bash|ash|dash|zsh)$/;
const UNIT_SECONDS: Record<string, number> = { '': 1, 's': 1, 'm': 60, 'h': 3600, 'd': 86400 };

/** How long these steps are certain to sleep, rounded up. */
export function sleepSeconds(steps: readonly Step[]): number {
  const each = steps.map((step) => step.kind === 'sleep' ? step.seconds : step.kind === 'exec' ? commandSleep(step.command) : 0);
  return Math.ceil(sum(each));
}

/** Whether the step stops the container's program itself, so that nothing after it gets to run. */
export function endsContainer(step: Step): boolean {
  return step.kind === 'exec' && /\bkong quit\b/.test(step.command.join(' '));
}

function commandSleep([path = '', ...args]: string[]): number {
  const program = path.slice(path.lastIndexOf('/') + 1);
  if (program === 'busybox' || program === 'env' || program === 'exec') return commandSleep(args);
  if (program === 'sleep') return sum(args.map(readInterval));
  if (program === 'kong' && args[0] === 'quit') return Number(/ (?:--wait|-w)[= ](\d+)\b/.exec(args.join(' '))?.[1] ?? 0);
  const scriptFlag = SHELLS.test(program) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) : -1;
  return scriptFlag < 0 ? 0 : scriptSleep(args[scriptFlag + 1] ?? '');
}

/** Counts the sleeps in a plain list of commands. From the first loop, branch or function on, none is certain. */
function scriptSleep(script: string): number {
  const plain = script.replace(/(^|\s)#.*/g, '').split(/\b(?:while|until|for|if|case)\s|\(\)\s*\{/)[0];
  // Quoted text is data, unless it is just a number.
  const unquoted = plain.replace(/"([^"]*)"|'([^']*)'/g, (_quote, double?: string, single?: string) =>
    /^[\d.]+[smhd]?$/.test(double ?? single ?? '') ? double ?? single ?? '' : 'text');
  const commands = unquoted.replace(/\d?>&?\s*[^\s;&|]+/g, '').split(/;|&&|\n/).map((command) => command.split('||')[0].trim());
  return sum(commands.map((command) => command.includes('&') ? 0 : commandSleep(command.split(/\s+/))));
}

function readInterval(word: string): number {
  const match = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(word);
  return match ? Number(match[1]) * UNIT_SECONDS[match[2]] : 0;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, value) => total + value, 0);
}
