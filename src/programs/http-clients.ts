import { Call, isKnown } from '../shell';

/** A one-line program in these languages is treated as a single request. A longer one may decide not to send it. */
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl)$/;
const ONE_LINER = 250;

/** Whether the command does nothing but send the request that its words name. */
export function isHttpClient({ program, args }: Call): boolean {
  if (/^(?:curl|wget|https?|xh|pilot-agent)$/.test(program)) return true;
  return INTERPRETER.test(program) && args.length === 2 && /^-[ce]$/.test(args[0]) && args[1].length < ONE_LINER && !args[1].trim().includes('\n');
}

/** Whether the request is certain to be a GET. */
export function sendsGet({ program, args }: Call): boolean {
  if (!args.every((arg) => arg.includes('/') || isKnown(arg))) return false;
  if (program === 'wget') return !args.some((arg) => /^--(?:post|method|config|execute)|^-e/.test(arg));
  if (program !== 'curl') return false;
  const namesGet = args.some((arg, index) => /^(?:-X|--request=)GET$/.test(arg) || (arg === 'GET' && /X$|^--request$/.test(args[index - 1] ?? '')));
  return namesGet || !args.some((arg) => /^--(?:request|data|form|json|upload|config)|^-[A-Za-z]*[XdFTK]/.test(arg));
}
