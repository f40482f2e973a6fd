import { rmSync } from 'node:fs';
import { relative } from 'node:path';
import { packageGo } from './go';
import { packageJava } from './java';
import { distOf, peerBindingsOf, Stage } from './stage';
import { Line, LINES } from '../coordinates';
import { inScratchFolder, ROOT } from '../shell';

/** The languages that wrap the npm tarball. */
const BINDINGS: Record<string, (stage: Stage) => void> = {
  python: (stage) => stage.pacmak(stage.library, 'python', distOf(stage.line, 'python')),
  java: packageJava,
  go: packageGo,
  dotnet: (stage) => stage.pacmak(stage.library, 'dotnet', distOf(stage.line, 'dotnet'), '--code-only'),
};

const LANGUAGES = ['js', ...Object.keys(BINDINGS)];

/** Reads names such as `plus-34` and `python`. With no line among them it takes every line, and the same for languages. */
export function select(names: string[]): { lines: Line[]; languages: string[] } {
  const known = [...LINES.map(({ id }) => id), ...LANGUAGES];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no line or language "${unknown}". Choose from ${known.join(', ')}.`);
  const lines = LINES.filter(({ id }) => names.includes(id));
  const languages = LANGUAGES.filter((language) => names.includes(language));
  return { lines: lines.length > 0 ? lines : LINES, languages: languages.length > 0 ? languages : LANGUAGES };
}

/** Compiles and packs a line for npm, and builds from that each other language named. */
export function buildPackages(line: Line, languages: string[]): void {
  inScratchFolder((folder) => {
    const stage = replacing(line, 'js', () => new Stage(line, folder));
    for (const [language, build] of Object.entries(BINDINGS)) {
      if (languages.includes(language)) replacing(line, language, () => build(stage));
    }
  });
}

function replacing<T>(line: Line, language: string, build: () => T): T {
  for (const folder of [distOf(line, language), peerBindingsOf(line, language)]) rmSync(folder, { recursive: true, force: true });
  const start = Date.now();
  const result = build();
  console.log(`Wrote ${relative(ROOT, distOf(line, language))} in ${Math.round((Date.now() - start) / 1000)} s`);
  return result;
}
