import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DIST } from '../../projenrc/package/stage';
import { inScratchFolder, ROOT, run } from '../../projenrc/shell';

export function copyExample(language: string, folder: string): void {
  cpSync(join(ROOT, 'examples', language), folder, { recursive: true, filter: (path) => !/\/(dist|target)$/.test(path) });
}

/** The file with this extension that `npm run package` built for a language. */
export function builtPackage(language: string, extension: string): string {
  const name = readdirSync(join(DIST, language)).find((file) => file.endsWith(extension));
  assert.ok(name, `dist/${language} has no ${extension} file`);
  return join(DIST, language, name);
}

/** Requires that the app in the folder has just written the same files, byte for byte, as the TypeScript one does from `src/`. */
export function assertSameYaml(folder: string): void {
  reference ??= synthFromSource();
  const actual = takeYaml(folder);
  assert.deepEqual(Object.keys(actual), Object.keys(reference));
  for (const [file, yaml] of Object.entries(reference)) assert.equal(actual[file], yaml);
}

let reference: Record<string, string> | undefined;

function synthFromSource(): Record<string, string> {
  return inScratchFolder((folder) => {
    const examples = join(ROOT, 'examples');
    run(folder, ['tsx', '--tsconfig', join(examples, 'tsconfig.json'), join(examples, 'typescript', 'main.ts')]);
    const files = takeYaml(folder);
    assert.match(files['shop.k8s.yaml'], /holdApplicationUntilProxyStarts/);
    assert.match(files['vendor.k8s.yaml'], /acme\.example\/native: "true"/);
    return files;
  });
}

/** Removes what it reads, so that a later run in the same folder cannot pass on these files. */
function takeYaml(folder: string): Record<string, string> {
  const outdir = join(folder, 'dist');
  const files = readdirSync(outdir).sort().map((name) => [name, readFileSync(join(outdir, name), 'utf8')]);
  rmSync(outdir, { recursive: true });
  return Object.fromEntries(files);
}
