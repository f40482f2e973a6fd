import { ruleTable } from './rule-table';
import { app, workload } from '../support/neighbours';
import { dapr, pods, sqlProxy } from '../support/sidecars';
import { NATIVE } from '../support/synth';

const on = (name, containerPort, port = {}, fields = {}) => app({ name, ports: [{ containerPort, ...port }], ...fields });
const web = (...containers) => workload('Deployment', {}, { containers });

ruleTable('port-conflict', {
  valid: [
    ['different ports', [web(on('a', 80), on('b', 81))]],
    ['different protocols', [web(on('a', 53), on('b', 53, { protocol: 'UDP' }))]],
    ['an init container', [workload('Deployment', {}, { containers: [on('a', 80)], initContainers: [on('b', 80)] })]],
    ['a server on loopback behind a proxy on the pod\'s address', [web(on('a', 9100, {}, { args: ['--web.listen-address=127.0.0.1:9100'] }), on('b', 9100))]],
    ['the proxy\'s port, declared for Prometheus', [web(on('a', 15090, { name: 'http-envoy-prom' }))], NATIVE],
    ['Dapr with its metrics moved', [pods('Deployment', [on('a', 9090)], dapr({ 'metrics-port': '9091' }))]],
  ],
  invalid: [
    ['two containers', [web(on('a', 80), on('b', 80))], 'Container "b" and container "a" both listen on port 80', 'spec.template.spec.containers[1].ports[0]'],
    ['a native sidecar', [workload('Deployment', {}, { containers: [on('a', 80)], initContainers: [on('b', 80, {}, { restartPolicy: 'Always' })] })], 'port 80'],
    ['Dapr\'s metrics', [pods('Deployment', [on('a', 9090)], dapr())], 'the injected daprd both listen on port 9090'],
    ['the mesh\'s proxy', [web(on('a', 15021))], 'the injected istio-proxy', undefined, NATIVE],
    ['a known sidecar\'s default port', [web(on('a', 9090), sqlProxy(['--health-check']))], 'port 9090'],
  ],
});
