import { join } from 'node:path';
import * as cdk8s from 'cdk8s';
import * as plus from 'cdk8s-plus-27';
import * as ts from 'typescript';
import { blocksOf, PAGES } from './pages';
import { ROOT } from '../../projenrc/shell';
import * as library from '../../src';

/** A snippet with no imports of its own may use any export of these, and `app` and `chart`. The first that has a name wins. */
function withPrelude(snippet) {
  if (/^import /m.test(snippet)) return snippet;
  const unclaimed = new Set(snippet.match(/\b[A-Z]\w+/g));
  const imports = Object.entries({ 'cdk8s-lifecycle': library, cdk8s, 'cdk8s-plus-27': plus }).map(([from, exported]) =>
    `import { ${Object.keys(exported).filter((name) => unclaimed.delete(name)).join(', ')} } from '${from}';`);
  return `${imports.join(' ')} declare const app: import('cdk8s').App, chart: import('cdk8s').Chart; {${snippet}}`;
}

function errorsIn(snippets: [string, string][]) {
  const files = new Map(snippets.map(([name, text]) => [join(ROOT, `${name.replace(/\W/g, '-')}.ts`), withPrelude(text)]));
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: ['node'],
    paths: { 'cdk8s-lifecycle': [join(ROOT, 'src', 'index.ts')], 'cdk8s-lifecycle-plus-34': [join(ROOT, 'src', 'index.ts')] },
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  return [...files.keys()].flatMap((path) => ts.getPreEmitDiagnostics(program, program.getSourceFile(path)))
    .map((diagnostic) => ts.formatDiagnostic(diagnostic, host).trim());
}

test('every TypeScript snippet in the docs compiles, where a wrong one would not', () => {
  const snippets = PAGES.flatMap((page) => blocksOf(page, 'ts', 'typescript').map((text, index): [string, string] => [`${page} ${index + 1}`, text]));
  expect(snippets.length).toBeGreaterThan(10);
  const control: [string, string] = ['control', 'new MeshAwareJob(chart, "Job", { preStopDelay: 5 });'];
  expect(errorsIn([...snippets, control])).toEqual([expect.stringMatching(/^control\.ts.*'Duration'/)]);
}, 120_000);
