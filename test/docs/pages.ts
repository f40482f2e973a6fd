import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../projenrc/shell';

export const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).filter((file) => file.endsWith('.md')).map((file) => `docs/${file}`)];

export function read(page) {
  return readFileSync(join(ROOT, page), 'utf8');
}

/** The text of each fenced block in one of these languages. */
export function blocksOf(page, ...languages) {
  return [...read(page).matchAll(/^ *```(\w+)\n([^]*?)^ *```/gm)].filter(([, language]) => languages.includes(language)).map(([, , text]) => text);
}
