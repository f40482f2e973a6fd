import { App } from 'cdk8s';
import { fleet } from '../../examples/fleet/app';
import { captureWarnings, containerOf, names, templateOf } from '../support/synth';

const warnings = captureWarnings();

/** The pod templates of each cluster, by name. */
function clusters() {
  const app = new App();
  fleet(app);
  return Object.fromEntries(app.charts.map((chart) => [
    chart.node.id,
    Object.fromEntries(chart.toJson().filter(({ kind }) => kind !== 'Service').map((object) => [object.metadata.name, templateOf(object)])),
  ]));
}

const sleepOf = ({ lifecycle }) => lifecycle && (lifecycle.preStop.sleep?.seconds ?? Number(lifecycle.preStop.exec.command.at(-1)));

test('the fleet example has no warning on any of its clusters', () => {
  expect(Object.keys(clusters())).toEqual(['on-premises', 'cloud', 'edge']);
  expect(warnings()).toEqual([]);
});

test('the policy and its two overrides hold on each', () => {
  for (const { web, checkout, reports } of Object.values<any>(clusters())) {
    expect([containerOf(web, 'web'), containerOf(checkout, 'checkout'), containerOf(reports, 'reports')].map(sleepOf)).toEqual([20, 5, undefined]);
    // The delay and the app's time, then 5 s for each sidecar and as a margin.
    expect([web, checkout, reports].map(({ spec }) => spec.terminationGracePeriodSeconds)).toEqual([20 + 20 + 10, 5 + 20 + 15, 120 + 10]);
  }
});

test('each gets the mechanism that it supports', () => {
  const { 'on-premises': old, cloud, edge } = clusters();
  expect(containerOf(old.migrate, 'migrate').command.at(-1)).toBe('/migrate');
  expect([old, cloud, edge].map(({ migrate }) => names(migrate.spec.containers))).toEqual([['migrate', 'lifecycle-watcher'], ['migrate'], ['migrate']]);
  expect([old, cloud, edge].map(({ checkout }) => names(checkout.spec.containers))).toEqual([['cloud-sql-proxy', 'checkout'], ['checkout'], ['checkout']]);
});
