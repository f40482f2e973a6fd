import { ruleTable } from './rule-table';
import { app, service, workload } from '../support/neighbours';

const server = workload('Deployment');
const job = (fields = {}, hook?) => workload('Job', {}, { containers: [app(fields)] }, hook && { annotations: { 'helm.sh/hook': hook } });

ruleTable('service-selects-job', {
  valid: [
    ['a Job behind its own headless Service', [job(), service({ clusterIP: 'None' })]],
    ['a Service that selects no server', [job(), service()]],
    ['a named target that the Job lacks', [job(), server, service({ ports: [{ port: 80, targetPort: 'http' }] })]],
    ['a Job that serves the port', [job({ ports: [{ containerPort: 80 }] }), server, service()]],
    ['a Job with a readiness probe', [job({ readinessProbe: { tcpSocket: { port: 80 } } }), server, service()]],
    ['a hook that runs before there is a Service', [job({}, 'pre-install'), server, service()]],
    ['a Service in another namespace', [job(), server, service({}, { namespace: 'other' })]],
  ],
  invalid: [
    ['a Job with the servers\' labels', [job(), server, service()], 'Service "web" selects the pods of this Job too', 'spec.template.metadata.labels'],
    ['a hook that runs on upgrades', [job({}, 'pre-install,pre-upgrade'), server, service()], 'selects the pods'],
    ['a probed Job, where the Service ignores readiness', [job({ readinessProbe: { tcpSocket: { port: 80 } } }), server, service({ publishNotReadyAddresses: true })], 'selects'],
  ],
});
