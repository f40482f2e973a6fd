import { knownSidecarIn, setupOf } from '../../../src/programs/sidecars';
import { sh } from '../../checks/support';
import { alloyDbProxy, env, sqlProxy } from '../../support/sidecars';

const tagged = (tag) => ({ image: `mirror.example:5000/cloud-sql-proxy${tag}` });
const script = (text) => sqlProxy([], { ...sh(text), args: undefined });

describe('recognition', () => {
  test.each([
    ['the usual image', sqlProxy(), 'cloud-sql-proxy'],
    ['a mirror, by digest', sqlProxy([], tagged('@sha256:0a')), 'cloud-sql-proxy'],
    ['the instance first', sqlProxy([], { args: ['a:b:c', '--port', '1'] }), 'cloud-sql-proxy'],
    ['a script', script('exec /cloud-sql-proxy a:b:c'), 'cloud-sql-proxy'],
    ['version 1', { name: 'db', image: 'gcr.io/cloudsql-docker/gce-proxy:1.33.2', command: ['/cloud_sql_proxy'] }, 'cloud-sql-proxy'],
    ['AlloyDB', alloyDbProxy(), 'alloydb-auth-proxy'],
    ['an image with a longer name', sqlProxy([], tagged('-operator:1.0')), undefined],
    ['a subcommand', sqlProxy([], { args: ['wait', '--max=30s'] }), undefined],
    ['another program in the image', script('cp /cloud-sql-proxy /tools'), undefined],
    ['no image', { name: 'db' }, undefined],
  ])('%s', (_title, container, id) => expect(knownSidecarIn(container)?.id).toBe(id));
});

describe('what the flags say', () => {
  test.each([
    ['off by default', sqlProxy(), { quit: { port: 9091, path: '/quitquitquit' }, quitSwitch: '--quitquitquit', ready: undefined, servesAfterSignal: 0 }],
    ['flags', sqlProxy(['--quitquitquit', '--admin-port', '81', '--health-check', '--min-sigterm-delay=1m5s']),
      { quit: { port: 81 }, quitSwitch: undefined, ready: { port: 9090, path: '/startup' }, servesAfterSignal: 65 }],
    ['variables', alloyDbProxy([], env({ ALLOYDB_PROXY_QUITQUITQUIT: 'true', ALLOYDB_PROXY_ADMIN_PORT: '82' })), { quit: { port: 82 }, quitSwitch: undefined }],
    ['a flag over a variable', sqlProxy(['--quitquitquit=false'], env({ CSQL_PROXY_QUITQUITQUIT: 'true' })), { quitSwitch: '--quitquitquit' }],
    ['an instance from a Secret', sqlProxy(['$(INSTANCE)']), { quitSwitch: '--quitquitquit' }],
    ['variables that are not shown', sqlProxy([], { envFrom: [{}] }), { quit: { port: 9091 }, quitSwitch: undefined }],
    ['a configuration file', sqlProxy(['--config-file=/c.toml']), { quit: undefined }],
    ['2.0, which has no quit endpoint', sqlProxy([], tagged(':2.0.0')), { quit: undefined, delaySetting: undefined }],
    ['2.6, which takes no GET', sqlProxy([], tagged(':2.6.1-alpine')), { quitTakesGet: false }],
    ['a script that kills it', script('/cloud-sql-proxy a:b:c & until [ -f /done ]; do sleep 1; done; kill $!'), { mayEndItself: true }],
    ['a script that only starts it', script('/cloud-sql-proxy a:b:c'), { mayEndItself: false }],
  ])('%s', (_title, container, facts) => expect(knownSidecarIn(container)).toMatchObject(facts));
});

describe('setup', () => {
  const HEALTH = ['--health-check', '--http-address=0.0.0.0'];
  const probe = (port) => ({ httpGet: { path: '/startup', port } });
  const setUp = (container, duties = {}) => setupOf(
    knownSidecarIn(container)!,
    { metadata: {}, spec: { containers: [{ name: 'app' }, container] } },
    { isJob: false, quits: false, keepServingFor: 0, ...duties },
  );

  test('opens the health check to the kubelet, and leaves the quit endpoint off', () => {
    expect(setUp(sqlProxy())).toEqual({ args: HEALTH, startupProbe: probe(9090) });
  });

  test('adds each program\'s own flags for a Job that stops it', () => {
    const duties = { isJob: true, quits: true };
    expect(setUp(sqlProxy(), duties).args).toEqual(['--quitquitquit', '--exit-zero-on-sigterm', ...HEALTH]);
    expect(setUp(alloyDbProxy(), duties).args).toEqual(['--quitquitquit', '--exit-zero-sigterm', ...HEALTH]);
  });

  test('adds no flag that the release would refuse', () => {
    expect(setUp(sqlProxy([], tagged(':2.0.0')), { isJob: true, quits: true }).args).toEqual(HEALTH);
  });

  test('adds nothing twice', () => {
    expect(setUp(sqlProxy(['--quitquitquit', ...HEALTH]), { quits: true })).toEqual({ args: [], startupProbe: probe(9090) });
  });

  test('takes the ports that the planner gives it', () => {
    expect(setUp(sqlProxy(), { quits: true, takePort: (usual) => ({ 9091: 9092, 9090: 9093 })[usual] }))
      .toEqual({ args: ['--quitquitquit', '--admin-port=9092', '--http-port=9093', ...HEALTH], startupProbe: probe(9093) });
  });

  test('opens nothing that the user keeps on loopback', () => {
    expect(setUp(sqlProxy(['--prometheus']))).toEqual({ args: ['--health-check'] });
    expect(setUp(sqlProxy(['--http-address=127.0.0.1']))).toEqual({ args: ['--health-check'] });
  });

  test('uses variables where arguments would not reach the program', () => {
    const { args, env: added } = setUp(script('/cloud-sql-proxy a:b:c'));
    expect(args).toBeUndefined();
    expect({ env: added }).toEqual(env({ CSQL_PROXY_HEALTH_CHECK: 'true', CSQL_PROXY_HTTP_ADDRESS: '0.0.0.0' }));
  });
});
