import { Cron } from 'cdk8s';
import { MeshAwareCronJob, MeshAwareJob } from '../../src';
import { chartFor, containerOf, LEGACY, NATIVE, objectOf, podOf } from '../support/synth';

const containers = [{ image: 'example/app', command: ['/app'] }];
const job = (chart, id, props = {}) => new MeshAwareJob(chart, id, { containers, ...props });
const cronJob = (chart, id, props = {}) => new MeshAwareCronJob(chart, id, { containers, schedule: Cron.daily(), ...props });

describe.each([['MeshAwareJob', job, 63], ['MeshAwareCronJob', cronJob, 52]])('%s', (_, make, limit) => {
  test('takes parallelism and completions', () => {
    const { spec } = objectOf(make(chartFor(NATIVE), 'It', { parallelism: 0, completions: 6 }));
    expect(spec.jobTemplate?.spec ?? spec).toMatchObject({ parallelism: 0, completions: 6 });
  });

  test('defaults to Never, even for an explicit undefined, and to the runtime\'s seccomp profile', () => {
    expect(podOf(make(chartFor(NATIVE), 'It', { restartPolicy: undefined })).spec)
      .toMatchObject({ restartPolicy: 'Never', securityContext: { seccompProfile: { type: 'RuntimeDefault' } } });
  });

  test('generates distinct names within the limit', () => {
    const chart = chartFor(NATIVE);
    const jobs = ['one', 'two'].map((end) => make(chart, `${'long-'.repeat(20)}${end}`));
    const generated = jobs.map((it) => objectOf(it).metadata.name);
    expect(generated).toEqual(jobs.map(({ name }) => name));
    expect(generated).toEqual(Array(2).fill(expect.stringMatching(new RegExp(`^[a-z0-9][a-z0-9-]{0,${limit - 2}}[a-z0-9]$`))));
    expect(generated[0]).not.toBe(generated[1]);
  });

  test('covers a container that is added later', () => {
    const it = make(chartFor(LEGACY), 'It');
    it.addContainer({ name: 'later', image: 'x', command: ['/later'] });
    expect(containerOf(podOf(it), 'lifecycle-watcher').command).toEqual(expect.arrayContaining(['main', 'later']));
  });
});

test('a shortened name stays the same from release to release', () => {
  expect(cronJob(chartFor(NATIVE), 'send-the-monthly-invoices-to-all-customers-abroad').name).toMatchInlineSnapshot('"send-the-monthly-invoices-to-all-c-c8af7df7"');
});

test('a time zone passes from 1.25', () => {
  expect(objectOf(cronJob(chartFor(LEGACY), 'It', { timeZone: 'Europe/Oslo' })).spec.timeZone).toBe('Europe/Oslo');
});
