import { javascript, typescript } from 'projen';
import { NAME } from './coordinates';

/** The project files of `examples/`. */
export function defineExamples(project: typescript.TypeScriptProject): void {
  new javascript.TypescriptConfig(project, {
    fileName: 'examples/tsconfig.json',
    extends: javascript.TypescriptConfigExtends.fromPaths(['../tsconfig.json']),
    compilerOptions: { noEmit: true, rootDir: '..', paths: { [NAME]: ['../src/index.ts'] } },
    include: ['**/*.ts'],
  });
}
