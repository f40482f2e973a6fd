import { createColors } from 'picocolors';
import { groupRepeats, Located, resourceOf } from './located';
import { Severity } from '../../findings/finding';
import { printable } from '../../findings/printable';

const EXCERPT_LINES = 3;
const EXCERPT_WIDTH = 120;

/** Each cause once, with the lines of its first place and a list of the others. */
export function formatText(all: readonly Located[], summary: string, colors: boolean): string {
  const { bold, dim, red, yellow, blue, cyan } = createColors(colors);
  const paint = { [Severity.ERROR]: red, [Severity.WARNING]: yellow, [Severity.INFO]: blue };
  const place = ({ finding, source, template }: Located): string =>
    `  ${cyan(printable(`${source.name}:${finding.line}`))} ${printable(resourceOf(finding) + (template ? `, from ${template}` : ''))}`;

  const groups = groupRepeats(all).map(({ ruleId, severity, fix, causes }) => [
    bold(`${paint[severity](severity.toLowerCase())} ${ruleId}`),
    ...causes.flatMap(({ message, places: [first, ...others] }) => [`  ${printable(message)}`, place(first), ...excerpt(first).map(dim), ...others.map(place)]),
    `  ${bold('Fix:')} ${printable(fix)}`,
  ].join('\n'));
  return [...groups, summary].join('\n\n') + '\n';
}

function excerpt({ finding: { line }, lastLine, source }: Located): string[] {
  const last = Math.min(lastLine, line + EXCERPT_LINES - 1);
  return Array.from({ length: last - line + 1 }, (_, index) => {
    const text = source.lines.line(line + index, EXCERPT_WIDTH + 1);
    const shown = text.length > EXCERPT_WIDTH ? `${text.slice(0, EXCERPT_WIDTH)}…` : text;
    return `    ${String(line + index).padStart(String(last).length)} | ${printable(shown)}`.trimEnd();
  });
}
