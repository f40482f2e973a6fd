import { cli, JOB, LEGACY, NO_MESH, PLAIN, useScratchFolder, write } from './support';

useScratchFolder();

test('each workload has its timeline, with the options of the config file', async () => {
  write({ 'cdk8s-lifecycle.yaml': 'defaults: {preStopDelay: 12s}' });
  const { status, stdout } = await cli(['explain', ...LEGACY], `${JOB}---\n${PLAIN}`);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^.*after `cdk8s-lifecycle apply`.*\n\nJob migrate on Kubernetes 1\.25[^]*\nDeployment api on Kubernetes 1\.25[^]*delay 12/);
});

test('--diagram gives each a Mermaid block', async () => {
  const { stdout } = await cli(['explain', '--diagram', ...NO_MESH], `${JOB}---\n${PLAIN}`);
  expect([...stdout.matchAll(/^```mermaid\ngantt\n {2}title (\w+ \w+)[^`]*^```$/gm)].map(([, title]) => title)).toEqual(['Job migrate', 'Deployment api']);
});

test('a workload with no plan is named, and the others are still explained', async () => {
  const { stdout, stderr } = await cli(['explain', ...LEGACY], `${JOB.replace(/ +command.*\n/, '')}---\n${PLAIN}`);
  expect(stderr).toMatch(/^<stdin>:\d+: There is no plan for this workload\. .*no command/);
  expect(stdout).toMatch(/^.*\n\nDeployment api/);
});

test('a workload with only generateName is called by that', async () => {
  const hook = JOB.replace('name: migrate', 'generateName: migrate-');
  expect((await cli(['explain', ...LEGACY], hook)).stdout).toMatch(/^Job migrate- on /m);
  expect((await cli(['check', ...LEGACY], hook)).stdout).toContain('Job/migrate-');
});

test.each([[[]], [['--diagram']]])('a line break in a name starts no line of %j', async (flags) => {
  const { stdout } = await cli(['explain', ...flags, ...NO_MESH], PLAIN.replace(/name: (api|app)/g, 'name: "$1\\n::error::x"'));
  expect(stdout).toContain('api\\u000a::error::x');
  expect(stdout).toContain('app\\u000a::error::x');
  expect(stdout).not.toMatch(/^\s*::error/m);
});
