import { parse, stringify } from 'yaml';
import { cli, findings, JOB, LEGACY, NO_MESH, useScratchFolder, WEB } from './support';

useScratchFolder();

const deployment = parse(WEB);
const { template } = deployment.spec;
const ownedBy = ({ apiVersion, kind, metadata: { name } }, own) => ({ ...own, ownerReferences: [{ apiVersion, kind, name, controller: true }] });
const replicaSet = (name, pod = template) => ({ ...deployment, kind: 'ReplicaSet', metadata: ownedBy(deployment, { name }), spec: { ...deployment.spec, template: pod } });
const podOf = (owner, name, { metadata, spec } = template, phase = 'Running') =>
  ({ apiVersion: 'v1', kind: 'Pod', metadata: ownedBy(owner, { ...metadata, name, namespace: owner.metadata.namespace }), spec, status: { phase } });
const dump = (...items) => stringify({ apiVersion: 'v1', kind: 'List', items }, { aliasDuplicateObjects: false });
const causes = async (text, target = NO_MESH) => (await findings(target, text)).map(({ resource, ruleId }) => `${resource} ${ruleId}`);

const current = replicaSet('web-1');
const pods = ['a', 'b', 'c'].map((name) => podOf(current, `web-1-${name}`));
const injected = { name: 'agent', image: 'example/agent:1', lifecycle: { preStop: { tcpSocket: { port: 80 } } } };
const withAgent = { ...template, spec: { ...template.spec, containers: [injected, ...template.spec.containers] } };
const GRACE = 'pre-stop-exceeds-grace';

test('a cause is reported once, on its owner and at its lines', async () => {
  const text = dump(...pods, current, deployment);
  const all = await findings(NO_MESH, text);
  expect(all).toMatchObject([{ resource: 'Deployment/web', ruleId: GRACE, field: expect.stringMatching(/^spec\.template/) }]);
  expect(all[0].line).toBeGreaterThan(dump(...pods, current).split('\n').length);
  expect((await cli(['check', ...NO_MESH], text)).stdout).toContain('in 1 workload (5 objects');
});

test('Pods alone have it once, on the controller that they name', async () => {
  expect(await causes(dump(...pods, podOf(replicaSet('other-1'), 'other-1-a')))).toEqual([`ReplicaSet/web-1 ${GRACE}`, `ReplicaSet/other-1 ${GRACE}`]);
});

test('what only the Pods show is reported once too, unless the owner suppresses it', async () => {
  const rest = [current, ...['a', 'b'].map((name) => podOf(current, name, withAgent))];
  expect(await findings(NO_MESH, dump(deployment, ...rest))).toMatchObject([
    { ruleId: GRACE }, { resource: 'Deployment/web', ruleId: 'tcp-socket-hook', message: expect.stringContaining('Seen in Pod/a.') },
  ]);
  const metadata = { name: 'web', annotations: { 'cdk8s-lifecycle/suppress.tcp-socket-hook': 'The vendor knows.' } };
  expect(await causes(dump({ ...deployment, metadata }, ...rest))).toEqual([`Deployment/web ${GRACE}`]);
});

test('the fault of an old revision, or of a Pod that has ended, is not the owner\'s', async () => {
  expect(await causes(dump(deployment, replicaSet('web-0', withAgent), current, podOf(current, 'a', withAgent, 'Failed')))).toEqual([`Deployment/web ${GRACE}`]);
});

test('a CronJob stands for its Jobs and their Pods', async () => {
  const { metadata, spec, apiVersion } = parse(JOB);
  const cronJob = { apiVersion, kind: 'CronJob', metadata, spec: { schedule: '@daily', jobTemplate: { spec } } };
  const job = { apiVersion, kind: 'Job', metadata: ownedBy(cronJob, { ...metadata, name: 'migrate-1' }), spec };
  const own = await causes(dump(cronJob), LEGACY);
  expect(own).toContain('CronJob/migrate job-never-completes');
  expect(await causes(dump(podOf(job, 'migrate-1-a', spec.template), job, cronJob), LEGACY)).toEqual(own);
});

test('a budget counts each pod once', async () => {
  const budget = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'web' }, spec: { minAvailable: 1, selector: deployment.spec.selector } };
  expect(await causes(dump(budget, deployment, current, pods[0]))).toContain('Deployment/web disruption-budget-blocks-drain');
});

test('an operator\'s workload, a static pod and a circle of owners are reported as themselves', async () => {
  const operator = { apiVersion: 'example.com/v1', kind: 'Shop', metadata: { name: 'shop' } };
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'one' } };
  const circle = { ...current, metadata: ownedBy(current, { name: 'web-1' }) };
  expect(await causes(dump({ ...deployment, metadata: ownedBy(operator, { name: 'web' }) }, podOf(node, 'a'), podOf(node, 'b'), circle)))
    .toEqual(['Deployment/web', 'Pod/a', 'Pod/b', 'ReplicaSet/web-1'].map((resource) => `${resource} ${GRACE}`));
});

test('apply and explain take only the owner', async () => {
  const text = dump(deployment, current, ...pods).replaceAll('seconds: 40', 'seconds: 1');
  const [before, after] = [text, (await cli(['apply', ...LEGACY, '--injected-by-default'], text)).stdout].map((one) => parse(one).items);
  expect(after[0]).not.toEqual(before[0]);
  expect(after.slice(1)).toEqual(before.slice(1));
  const headings = async (input) => (await cli(['explain', ...NO_MESH], input)).stdout.match(/^\S+ \S+(?= on Kubernetes)/gm);
  expect(await headings(text)).toEqual(['Deployment web']);
  expect(await headings(dump(...pods).replaceAll('seconds: 40', 'seconds: 1'))).toEqual(['Pod web-1-a']);
});
