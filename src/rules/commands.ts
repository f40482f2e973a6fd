import { FieldPath } from '../kubernetes/json';
import { CommandLine, UNKNOWN } from '../shell';
import { ContainerView } from '../view/container-view';
import { ProxyView } from '../view/proxy-view';
import { namesEndpoint } from '../view/quit-targets';

// What a container's words mention. A program may be told of an endpoint in any way at all, so this searches text.
// What a script does, and in which order, is for the shell reader.

export function textOf({ program, args }: CommandLine): string {
  return [program, ...args].join(' ');
}

/** The program's name, for a message. */
export function nameOf({ program }: CommandLine): string {
  return program.includes(UNKNOWN) ? 'its program' : `"${program}"`;
}

/** The field that holds the container's script, or else its command. */
export function commandField({ field, container }: ContainerView): FieldPath {
  const scriptIsInArgs = container.args && (!container.command || /^-\w*c\w*$/.test(container.command.at(-1) ?? '') || container.args[0] === '-c');
  return [...field, scriptIsInArgs ? 'args' : 'command'];
}

export function waitsForProxy(text: string, { ready, facts: { tools } }: ProxyView): boolean {
  const pollsPort = new RegExp(`\\b(?:localhost|127\\.0\\.0\\.1)[: ]${ready.port}(?![\\d/])`).test(text);
  return pollsPort || namesEndpoint(text, ready) || (tools?.waits?.test(text) ?? false);
}
