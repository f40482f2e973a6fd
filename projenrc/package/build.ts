import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { packageGo } from './go';
import { packageJava } from './java';
import { DIST, PEER_BINDINGS, Stage } from './stage';
import { inScratchFolder } from '../shell';

/** The languages that wrap the npm tarball. */
const BINDINGS: Record<string, (stage: Stage) => void> = {
  python: (stage) => stage.pacmak(stage.library, 'python', join(DIST, 'python')),
  java: packageJava,
  go: packageGo,
  dotnet: (stage) => stage.pacmak(stage.library, 'dotnet', join(DIST, 'dotnet'), '--code-only'),
};

export const LANGUAGES = ['js', ...Object.keys(BINDINGS)];

/** Packs the compiled library into `dist/js`, and builds each other language named into `dist/<language>`. */
export function buildPackages(languages: string[]): void {
  const unknown = languages.find((language) => !LANGUAGES.includes(language));
  if (unknown) throw new Error(`There is no package for "${unknown}". Choose from ${LANGUAGES.join(', ')}.`);

  inScratchFolder((folder) => {
    const stage = replacing('js', () => new Stage(folder));
    for (const [language, build] of Object.entries(BINDINGS)) {
      if (languages.includes(language)) replacing(language, () => build(stage));
    }
  });
}

function replacing<T>(language: string, build: () => T): T {
  for (const parent of [DIST, PEER_BINDINGS]) rmSync(join(parent, language), { recursive: true, force: true });
  const start = Date.now();
  const result = build();
  console.log(`Wrote dist/${language} in ${Math.round((Date.now() - start) / 1000)} s`);
  return result;
}
