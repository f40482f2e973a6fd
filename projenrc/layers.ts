import { typescript } from 'projen';

/** The folders of `src/`, each with the folders that it may import. */
const LAYERS: Record<string, string[]> = {
  kubernetes: [],
  mesh: ['kubernetes'],
  pod: ['kubernetes', 'mesh'],
  lifecycle: ['kubernetes', 'mesh', 'pod'],
  workloads: ['kubernetes', 'mesh', 'pod', 'lifecycle'],
  ingress: ['kubernetes', 'mesh', 'pod', 'lifecycle', 'workloads'],
  checks: ['kubernetes', 'mesh', 'pod', 'lifecycle'],
};

/** Makes an import against the direction of the architecture a lint error. */
export function restrictImports(project: typescript.TypeScriptProject): void {
  const zones = Object.entries(LAYERS).map(([layer, allowed]) => ({
    target: `./src/${layer}`,
    from: './src',
    except: [layer, ...allowed].map((folder) => `./${folder}`),
  }));
  project.eslint?.addRules({ 'import/no-restricted-paths': ['error', { zones }] });
}
