import { cdk8s, javascript, typescript } from 'projen';
import { restrictImports } from './projenrc/layers';

/** Every package coordinate derives from these two. */
const REPOSITORY = 'github.com/cdk8s-lifecycle/cdk8s-lifecycle';
const NAME = 'cdk8s-lifecycle';

const project = new cdk8s.ConstructLibraryCdk8s({
  name: NAME,
  description: 'cdk8s constructs for pods that start in order, stop without dropping requests, and finish when their work is done',
  keywords: ['cdk8s', 'kubernetes', 'sidecar', 'istio', 'linkerd', 'graceful-shutdown'],
  author: `The ${NAME} authors`,
  authorAddress: `https://${REPOSITORY}`,
  authorOrganization: true,
  repositoryUrl: `https://${REPOSITORY}.git`,
  license: 'Apache-2.0',
  copyrightOwner: `The ${NAME} authors`,
  copyrightPeriod: '2026',
  defaultReleaseBranch: 'main',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.16.0',

  // The newest projen and jsii-rosetta need Node 22.
  projenVersion: '0.104.9',
  projenrcTs: true,
  projenrcTsOptions: { runner: typescript.TypeScriptRunner.tsx() },
  jsiiVersion: '~6.0.25',
  typescriptVersion: '~6.0.3',

  cdk8sVersion: '2.68.12',
  constructsVersion: '10.3.0',
  peerDeps: ['cdk8s-plus-27@^2.9.5'],
  bundledDeps: ['yaml@^2.9.1'],
  devDeps: ['@types/node@^20', 'fast-check@^4', 'tsx@^4', 'cdk8s-plus-34@^2', 'cdk8s-cli@^2'],

  jestOptions: {
    junitReporting: false,
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    jestConfig: { collectCoverage: false, moduleNameMapper: { [`^${NAME}$`]: '<rootDir>/src' }, modulePathIgnorePatterns: ['/dist/'] },
    passWithNoTests: false,
  },
  // Tests are not type-checked; the jsii compile checks the source.
  tsconfigDev: {
    compilerOptions: { isolatedModules: true, noImplicitAny: false, paths: { [NAME]: ['../src'] } },
  },
  eslintOptions: { dirs: ['src'], devdirs: ['test', 'examples'], commandOptions: { fix: false } },

  release: false,
  github: false,
  depsUpgrade: false,
  sampleCode: false,
});

project.addDevDeps('jsii-rosetta@6.0.17');
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
project.package.addField('exports', {
  '.': { types: './lib/index.d.ts', default: './lib/index.js' },
  './package.json': './package.json',
});
project.package.addField('files', ['lib', '.jsii', 'API.md']);
restrictImports(project);
project.eslint?.addOverride({
  files: ['examples/**'],
  // The examples import the package by its own name, as users do.
  rules: { 'import/no-extraneous-dependencies': 'off', 'import/no-unresolved': 'off' },
});
new javascript.TypescriptConfig(project, {
  fileName: 'examples/tsconfig.json',
  extends: javascript.TypescriptConfigExtends.fromPaths(['../tsconfig.json']),
  compilerOptions: { noEmit: true, rootDir: '..' },
  include: ['**/*.ts'],
});

project.compileTask.reset('jsii --fail-on-warnings');
// An install from a git URL has no lib/ without this.
project.package.setScript('prepare', 'projen compile');

// Suites that need more than Node have a folder and a task of their own.
const suites = {
  cluster: 'Run the scenarios on real kubelets (needs root)',
  interop: 'Run the library against Helm, client-go, Istio\'s API and the cdk8s CLI',
  languages: 'Install each built package outside the checkout and compare its YAML',
};
for (const [suite, description] of Object.entries(suites)) {
  project.jest?.addIgnorePattern(`/test/${suite}/`);
  project.addTask(`test:${suite}`, { description, exec: `tsx test/${suite}/run.ts`, receiveArgs: true });
}

project.testTask.prependSpawn(project.compileTask);

project.addTask('bench:cluster', { description: 'Measure start and stop latency on a real kubelet (needs root)', exec: 'tsx test/cluster/bench.ts', receiveArgs: true });

project.addTask('synth', {
  description: 'Write the YAML of the example app for a legacy and a native target',
  exec: 'tsx examples/showcase/main.ts',
});

project.synth();
