import { mkdirSync } from 'node:fs';
import { cli, failure, findings, JOB, LEGACY, NO_MESH, PLAIN, read, useScratchFolder, WEB, write } from './support';
import { readInput } from '../../src/cli/input/manifests';

useScratchFolder();

const SERVED = WEB.replace(/ +lifecycle:[^]*/, '');
const SERVICE = 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {selector: {app: web}, ports: [{port: 80}]}\n';
const CHART = 'apiVersion: v2\nname: shop\n';
const TEMPLATE = PLAIN.replace('name: api', 'name: {{ .Release.Name }}');
const filesWith = async (ruleId, ...paths) => (await findings([...paths, ...NO_MESH])).filter((one) => one.ruleId === ruleId).map(({ file }) => file);

/** No command finds a fault in these files, changes them or explains them. They hold WEB, so each would. */
async function expectLeftAlone(path, files) {
  const before = files.map((file) => read(file));
  const results = [await cli(['check', path, ...NO_MESH]), await cli(['explain', path, ...NO_MESH]), await cli(['apply', path, '--write', ...NO_MESH])];
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(JSON.stringify(results)).not.toMatch(/Deployment.web/);
  expect(files.map((file) => read(file))).toEqual(before);
}

describe('a chart', () => {
  beforeEach(() => write({
    'api.yaml': PLAIN,
    'my chart/Chart.yaml': CHART,
    'my chart/templates/api.yaml': TEMPLATE,
    'my chart/templates/more/web.yaml': WEB,
    'my chart/files/job.yaml': TEMPLATE,
    'my chart/charts/sub/Chart.yaml': CHART,
    'my chart/charts/sub/templates/api.yaml': TEMPLATE,
  }));

  test('has its templates passed over', () => expectLeftAlone('.', ['my chart/templates/more/web.yaml']));

  test('is named once, with the command that renders it', async () => {
    const note = 'Not checked: 1 Helm chart (my chart). To check it:\n  helm template \'./my chart\' | cdk8s-lifecycle check\n';
    expect((await cli(['check', '.', ...NO_MESH])).stdout).toContain(note);
    for (const args of [['apply'], ['explain'], ['check', '--format', 'json'], ['check', '--format', 'sarif']]) {
      expect((await cli([...args, '.', ...NO_MESH])).stderr).toContain(note);
    }
    expect((await cli(['check', '.', '--format', 'markdown', ...NO_MESH])).stdout).toContain('`helm template \'./my chart\' | cdk8s-lifecycle check`');
  });

  test.each(['my chart', 'my chart/templates/more'])('does not pass check as %s', async (path) => {
    expect(await failure(['check', path, ...NO_MESH])).toMatch(/helm template[^]*There is no Kubernetes object/);
  });

  test('has a template refused that is named outright', async () => {
    expect(await failure(['check', 'my chart/templates/api.yaml', ...NO_MESH])).toContain('Helm template');
  });

  test('does not make templates of a folder of that name elsewhere', async () => {
    write({ 'k8s/templates/web.yaml': WEB });
    expect(await filesWith('pre-stop-exceeds-grace', '.')).toEqual(['k8s/templates/web.yaml']);
  });
});

describe('a patch', () => {
  beforeEach(() => write({ 'base/kustomization.yaml': 'resources: [api.yaml]', 'base/api.yaml': PLAIN, 'prod/patches/web.yaml': WEB, 'prod/patches/api.yaml': PLAIN }));

  test.each([
    ['kustomization.yaml', 'patches: [{path: patches/web.yaml}, {patch: "[]"}]'],
    ['kustomization.yml', 'patches: [./patches/web.yaml]'],
    ['Kustomization', 'patchesStrategicMerge: [patches/web.yaml, "kind: Deployment\\nspec: {}"]'],
    ['kustomization.yaml', '\uFEFFpatchesJson6902:\r\n- path: ../prod/patches/web.yaml\r\n'],
    ['kustomization.yaml', 'transformers: [change.yaml]'],
    ['kustomization.yaml', 'configMapGenerator: [{name: a, files: [key=patches/web.yaml]}]'],
  ])('is passed over if %s has %j, also when a folder below that is named', async (name, text) => {
    write({ [`prod/${name}`]: text, 'prod/change.yaml': 'apiVersion: builtin\nkind: PatchStrategicMergeTransformer\npaths: [patches/web.yaml]' });
    await expectLeftAlone('.', ['prod/patches/web.yaml']);
    await expectLeftAlone('prod/patches', ['prod/patches/web.yaml']);
    expect(read('base/api.yaml')).toContain('preStop');
  });

  test.each(['check', 'apply', 'explain'])('that is named outright is refused by %s', async (command) => {
    write({ 'prod/kustomization.yaml': 'patches: [{path: patches/web.yaml}]' });
    expect(await failure([command, 'prod/patches/web.yaml', ...NO_MESH])).toContain('prod/patches/web.yaml is a patch that prod/kustomization.yaml lists');
  });

  test('of a kustomization outside the Git repository does not count', async () => {
    write({ 'kustomization.yaml': 'patches: [{path: prod/patches/web.yaml}]' });
    mkdirSync('prod/.git');
    expect(await filesWith('pre-stop-exceeds-grace', 'prod')).toEqual(['prod/patches/web.yaml']);
  });

  describe.each([
    ['selector', WEB.replace(/ +selector.*\n/, '')],
    ['image', WEB.replace(/ +image.*\n/, '')],
    ['containers', WEB.replace(/ +containers[^]*/, '')],
  ])('that nothing lists, with no %s,', (field, text) => {
    test('is passed over and named, if it is beside a kustomization', async () => {
      write({ 'base/old.yaml': text });
      await expectLeftAlone('base', ['base/old.yaml']);
      expect((await cli(['check', 'base', ...NO_MESH])).stdout).toContain('Not checked: 1 unlisted patch file (base/old.yaml)');
    });

    test('is anywhere else checked, but never changed', async () => {
      expect(await findings(NO_MESH, text)).not.toEqual([]);
      const { stdout, stderr } = await cli(['apply', ...NO_MESH], text);
      expect(stdout).toBe(text);
      expect(stderr).toMatch(new RegExp(`workload-left-unchanged\n.*${field}, so it may be a patch`));
      expect(await cli(['explain', ...NO_MESH], text)).toMatchObject({ stdout: '', stderr: expect.stringContaining('may be a patch') });
    });
  });
});

test('the summary names the outermost kustomizations that change something', async () => {
  write({
    'plain/kustomization.yaml': 'resources: [api.yaml]\npatches: []',
    'plain/api.yaml': PLAIN,
    'base/kustomization.yaml': 'resources: [../plain]\nreplicas: [{name: api, count: 2}]',
    'prod/kustomization.yaml': 'bases: [../base]',
    'remote/kustomization.yaml': 'resources: ["https://example.com/repo//app"]',
    'other/kustomization.yaml': 'resources: [../plain]',
    'charted/kustomization.yaml': 'helmCharts: [{name: shop}]',
    'part/kustomization.yaml': 'kind: Component\nimages: [{name: a}]',
    'loop/kustomization.yaml': 'resources: [.]',
  });
  expect((await cli(['check', '.', ...NO_MESH])).stdout.split('\n').slice(1)).toEqual([
    'Not checked: 3 Kustomize overlays (charted, prod, remote). Check each as in:',
    '  kustomize build --enable-helm charted | cdk8s-lifecycle check',
    'Not checked: 1 Kustomize component (part). To check it:',
    '  kustomize build OVERLAY_THAT_USES_IT | cdk8s-lifecycle check',
    '',
  ]);
});

test.each([
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', '1 HelmRelease (shop)', 'helm template shop '],
  ['kustomize.toolkit.fluxcd.io/v1', 'Kustomization', '1 Flux Kustomization (shop)', 'flux build kustomization shop --path ./apps '],
  ['argoproj.io/v1alpha1', 'Application', '1 Argo CD Application (shop)', 'argocd app manifests shop '],
  ['argoproj.io/v1alpha1', 'ApplicationSet', '1 Argo CD ApplicationSet (shop)', 'argocd app manifests '],
])('the summary names a %s %s', async (apiVersion, kind, named, command) => {
  const { stdout } = await cli(['check', ...NO_MESH], JSON.stringify({ apiVersion, kind, metadata: { name: 'shop' }, spec: { path: './apps' } }));
  expect(stdout).toContain(`Not checked: ${named}. To check it:\n  ${command}`);
});

describe('a Service', () => {
  beforeEach(() => write({
    'a/kustomization.yaml': 'resources: [web.yaml, service.yaml]',
    'a/web.yaml': SERVED,
    'a/service.yaml': SERVICE,
    'b/kustomization.yaml': 'resources: [web.yaml]',
    'b/web.yaml': SERVED,
    'loose/web.yaml': SERVED,
  }));

  test.each([
    ['its own build', {}, ['a']],
    ['an overlay that has both', { 'all/kustomization.yaml': 'resources: [../a, ../b]' }, ['a', 'b']],
    ['an overlay that gives both one namespace', { 'all/kustomization.yaml': 'resources: [../a, ../c]\nnamespace: x', 'c/kustomization.yaml': 'resources: [../b]\nnamespace: c' }, ['a', 'b']],
    ['its own namespace of an overlay', { 'all/kustomization.yaml': 'resources: [../a, ../c]', 'c/kustomization.yaml': 'resources: [../b]\nnamespace: c' }, ['a']],
    ['the base of its overlay', { 'c/kustomization.yaml': 'resources: [../b, service.yaml]', 'c/service.yaml': SERVICE }, ['a', 'b']],
    ['the files in no build, if it is in none', { 'more/service.yaml': SERVICE }, ['a', 'loose']],
  ])('counts for %s', async (_, files, folders) => {
    write(files);
    expect(await filesWith('no-pre-stop-delay', '.')).toEqual(folders.map((folder) => `${folder}/web.yaml`));
  });

  test('counts in the same way for apply', async () => {
    const replicaSet = SERVED.replace('Deployment', 'ReplicaSet');
    write({ 'a/web.yaml': replicaSet, 'b/web.yaml': replicaSet });
    await cli(['apply', '.', '--write', ...NO_MESH]);
    expect(['a', 'b'].map((folder) => read(`${folder}/web.yaml`).includes('preStop'))).toEqual([true, false]);
  });
});

test('a Namespace counts for every build', async () => {
  write({
    'app/kustomization.yaml': 'resources: [job.yaml]',
    'app/job.yaml': JOB.replace('sidecar.istio.io/inject: "true"', 'app: migrate'),
    'infra/kustomization.yaml': 'resources: [shop.yaml]',
    'infra/shop.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {istio-injection: enabled}}',
  });
  expect(await findings(['.', ...LEGACY])).toContainEqual(expect.objectContaining({ ruleId: 'job-never-completes' }));
  await cli(['apply', '.', '--write', ...LEGACY]);
  expect(await findings(['.', ...LEGACY])).toEqual([]);
});

test('each object knows whether a kustomization builds on its file', async () => {
  write({ 'base/kustomization.yaml': 'resources: [a.yaml]', 'base/a.yaml': PLAIN, 'base/b.yaml': PLAIN, 'c.yaml': PLAIN, 'prod/kustomization.yaml': 'resources: [../c.yaml]' });
  const { manifests } = await readInput(['.'], { kubernetes: '1.34', mesh: 'none' }, {} as any);
  expect(manifests.map(({ path, builds }) => [path, builds.length > 0])).toEqual([['base/a.yaml', true], ['base/b.yaml', false], ['c.yaml', true]]);
});
