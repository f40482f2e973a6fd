import { typescript } from 'projen';

const FACTS = ['kubernetes', 'shell', 'mesh', 'programs', 'helpers', 'manifest-index', 'findings'];
const CORE = [...FACTS, 'view', 'rules', 'plan', 'record', 'explain', 'engine'];

/** The folders of `src/`, each with the folders that it may import. */
const LAYERS: Record<string, string[]> = {
  'kubernetes': [],
  'shell': [],
  'mesh': ['kubernetes'],
  'programs': ['kubernetes', 'shell', 'mesh'],
  'helpers': ['kubernetes', 'mesh'],
  'manifest-index': ['kubernetes'],
  'findings': ['kubernetes'],
  'view': FACTS,
  'rules': [...FACTS, 'view'],
  'plan': [...FACTS, 'view'],
  'record': [...FACTS, 'view', 'plan'],
  'explain': ['kubernetes', 'findings', 'view', 'plan'],
  'engine': CORE,
  'cli': CORE,
  'synth': CORE,
  'lifecycle': [...CORE, 'synth'],
  'checks': [...CORE, 'synth', 'lifecycle'],
  'workloads': [...CORE, 'synth', 'lifecycle'],
  'ingress': [...CORE, 'synth', 'lifecycle', 'workloads'],
};

/** Makes a lint error of an import against the direction of the architecture, of a circle, and of cdk8s in the engine. */
export function restrictImports(project: typescript.TypeScriptProject): void {
  const zones = Object.entries(LAYERS).map(([layer, allowed]) => ({
    target: `./src/${layer}`,
    from: './src',
    except: [...new Set([layer, ...allowed])].map((folder) => `./${folder}`),
  }));
  project.eslint?.addRules({ 'import/no-restricted-paths': ['error', { zones }] });
  project.eslint?.addOverride({ files: ['src/**'], rules: { 'import/no-cycle': 'error' } });
  project.eslint?.file.addToArray('overrides', {
    files: [...CORE, 'cli'].map((folder) => `src/${folder}/**`),
    rules: { 'no-restricted-imports': ['error', { patterns: ['cdk8s', 'cdk8s-plus-*', 'constructs'] }] },
  });
}
