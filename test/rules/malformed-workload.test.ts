import { findingsOf } from './rule-table';
import { withApp } from '../checks/support';

test('a container name that is used twice is a warning', () => {
  const twice = [withApp('Deployment', {}, { initContainers: [{ name: 'app', image: 'example/setup' }] })];
  expect(findingsOf('malformed-workload', twice)).toMatchObject([{ severity: 'WARNING', field: 'spec.template.spec.containers[0].name' }]);
});
