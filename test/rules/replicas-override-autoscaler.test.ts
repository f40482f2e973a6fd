import { ruleTable } from './rule-table';
import { autoscaler, scaledObject, workload } from '../support/neighbours';

const web = (replicas?, metadata?) => workload('Deployment', { replicas }, {}, metadata);

ruleTable('replicas-override-autoscaler', {
  valid: [
    ['no replicas', [web(), autoscaler()]],
    ['no autoscaler', [web(3)]],
    ['an autoscaler of another workload', [web(3, { name: 'api' }), autoscaler()]],
    ['a workload that is scaled to zero', [web(0), autoscaler()]],
    ['an object from a cluster', [web(3, { uid: '1' }), autoscaler()]],
  ],
  invalid: [
    ['a HorizontalPodAutoscaler', [web(3), autoscaler()], 'HorizontalPodAutoscaler "web"', 'spec.replicas'],
    ['KEDA', [web(1), scaledObject()], 'ScaledObject "web"'],
  ],
});
