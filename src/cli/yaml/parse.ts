import { Event, parseEvents, YAMLException } from 'js-yaml';
import { lineStart } from './text';
import { AliasBudget, MAX_ALIASED, MAX_DEPTH, Node, tooDeep, TreeBuilder, YamlError } from './tree';

/** Within brackets, its braces would end the value. The parser gives only offsets, so it can be shown other characters. */
const PLACEHOLDER = /\$\{\w+(?::?[-=][\w.]*)?\}/g;

/** Each one costs another parse. */
const MAX_PADDED_LINES = 500;

/** Files that are joined with `cat` keep their byte order marks, which the parser takes only at the start of its text. */
const BEFORE_MARK = /[\r\n](?=\uFEFF)(?:(?=.---(?!\S))|(?<=^---.*(?:[\r\n](?:#.*)?)+))/m;
const YAML_BOUNDARY = new RegExp(`[\\r\\n](?=---(?!\\S))|${BEFORE_MARK.source}`, 'gm');
const JSON_BOUNDARY = new RegExp(`\\n(?=---\\s|\\uFEFF?\\{(?<=\\}\\s*\\{))|${BEFORE_MARK.source}`, 'gm');

/** Cuts a stream before each `---`, and between JSON objects that follow each other. Joined, the parts give the text back. */
export function splitStream(text: string): string[] {
  const boundary = /^\s*\{\s*"/.test(text) ? JSON_BOUNDARY : YAML_BOUNDARY;
  const parts: string[] = [];
  let start = 0;
  for (const { index } of text.matchAll(boundary)) {
    const part = text.slice(start, index + 1);
    // A directive belongs to the document after it.
    if (/^\uFEFF?(?:(?:#.*)?\r?\n)*%/.test(part) && !/^---/m.test(part)) continue;
    parts.push(part);
    start = index + 1;
  }
  return [...parts, text.slice(start)];
}

/**
 * The root of each document in the text. Throws a `YamlError`.
 *
 * Kubernetes takes lines within brackets or quotes at any indentation, such as a `]` under its key, where YAML and its
 * parser do not. Those lines are indented for the parser, which changes no value.
 */
export function parseYaml(text: string, budget: AliasBudget = { left: MAX_ALIASED }): Node[] {
  let padded = text;
  let width = 0;
  let firstError: YamlError | undefined;
  const paddedAt: number[] = [];
  const original = (offset: number): number => offset - width * paddedAt.filter((at) => at < offset).length;

  for (;;) {
    const events = tryParse(padded);
    if (!(events instanceof YAMLException)) {
      try {
        const roots = new TreeBuilder(padded, events, budget).documents();
        if (width > 0) roots.forEach((root) => moveOffsets(root, original));
        return roots;
      } catch (error) {
        throw error instanceof YamlError ? new YamlError(error.problem, error.fix, original(error.offset)) : error;
      }
    }
    const offset = events.mark?.position ?? 0;
    const line = lineStart(padded, offset);
    // After a bracket or quote that is never closed, the first line to go wrong is the nearest to the cause.
    firstError ??= describe(events.reason, offset);
    if (events.reason !== 'deficient indentation' || offset >= padded.length || paddedAt.length >= MAX_PADDED_LINES || paddedAt.includes(line)) {
      throw /flow collection|quoted scalar|deficient/.test(events.reason) ? firstError : describe(events.reason, original(offset));
    }
    width ||= (text.match(/^[ -]*/gm) ?? []).reduce((most, indent) => Math.max(most, indent.length), 0) + 1;
    paddedAt.push(line);
    padded = padded.slice(0, line) + ' '.repeat(width) + padded.slice(line);
  }
}

function tryParse(text: string): Event[] | YAMLException {
  try {
    return parseEvents(text.replace(PLACEHOLDER, (placeholder) => '$'.repeat(placeholder.length)), { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

function describe(reason: string, offset: number): YamlError {
  if (reason.includes('maxDepth')) return tooDeep(offset);
  if (reason.includes('null byte')) return new YamlError('The text has a null byte.', 'Save the file as UTF-8.', offset);
  if (reason === 'deficient indentation') return new YamlError('Invalid YAML: a bracket or quote above this line is not closed.', 'Close it.', offset);
  return new YamlError(`Invalid YAML: ${reason}.`, 'Correct this line, or the one before it.', offset);
}

function moveOffsets(node: Node, move: (offset: number) => number): void {
  [node.start, node.end, node.propertiesEnd] = [node.start, node.end, node.propertiesEnd].map(move);
  for (const { key, node: child } of node.entries) {
    if (key) moveOffsets(key, move);
    moveOffsets(child, move);
  }
}
