import { ruleTable } from './rule-table';
import { preStop } from '../checks/support';
import { app, service, workload } from '../support/neighbours';
import { NATIVE, NATIVE_NO_MESH } from '../support/synth';

const HTTP = { ports: [{ name: 'http', containerPort: 8080 }] };
const probe = (port) => ({ readinessProbe: { httpGet: { port } } });
const web = (...containers) => workload('Deployment', {}, { containers });
const named = (targetPort) => service({ ports: [{ port: 80, targetPort }] });
const withSidecar = workload('Deployment', {}, { initContainers: [app({ name: 'front', restartPolicy: 'Always', ...HTTP })] });

ruleTable('port-not-declared', {
  valid: [
    ['a probe of the container\'s own port', [web(app({ ...HTTP, ...probe('http') })), named('http')]],
    ['a number that is not declared', [web(app(probe(8080))), named(9090)]],
    ['a name that another workload behind the Service has', [web(app()), workload('StatefulSet', {}, { containers: [app(HTTP)] }), named('http')]],
    ['the name of the injected proxy\'s port', [web(app()), named('http-envoy-prom')], NATIVE],
    ['a native sidecar\'s port from 1.33', [withSidecar, named('http')]],
    ['a Job that a Service with a named target also selects', [workload('Job'), named('http')]],
  ],
  invalid: [
    ['a probe of another container\'s port', [web(app(probe('http')), app({ name: 'nginx', ...HTTP }))], 'only container "nginx" declares',
      'spec.template.spec.containers[0].readinessProbe.httpGet.port'],
    ['a TCP probe', [web(app({ livenessProbe: { tcpSocket: { port: 'db' } } }))], 'livenessProbe of container "app" names the port "db"'],
    ['a hook', [web(app(preStop({ httpGet: { port: 'admin' } })))], 'preStop hook of container "app" names the port "admin"'],
    ['a Service\'s target', [web(app(HTTP)), named('web')], 'Service "web" sends its port 80 to the name "web"'],
    ['a native sidecar\'s port before 1.33', [withSidecar, named('http')], 'only from Kubernetes 1.33', undefined, { ...NATIVE_NO_MESH, kubernetesVersion: '1.32' }],
  ],
});
