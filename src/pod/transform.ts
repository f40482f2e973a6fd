import { Plan } from './plan';
import { renderPod } from './render';
import { firstVersionWith, hasFeature } from '../kubernetes/features';
import { InputError } from '../kubernetes/input-error';
import { isJson, Json } from '../kubernetes/pod-types';
import { valueAt, withPodTemplate } from '../kubernetes/workload';

/** A copy of the workload with the plan carried out. */
export function transformWorkload(object: Json, plan: Plan): Json {
  const { version } = plan.target;
  if (object.kind === 'CronJob' && valueAt(object, ['spec', 'timeZone']) && !hasFeature(version, 'cronJobTimeZone')) {
    throw new InputError(
      `The CronJob has a timeZone, which Kubernetes ${version.name} would reject or drop.`,
      `Remove timeZone and write the schedule in the control plane's time zone, or target ${firstVersionWith('cronJobTimeZone')} or newer.`,
    );
  }

  const selector = valueAt(object, ['spec', 'selector', 'matchLabels']);
  const selected = isJson(selector) ? Object.keys(selector) : [];
  const before = selected.map((key) => plan.workload.pod.metadata.labels?.[key]);
  const pod = renderPod(plan);
  const changed = selected.find((key, index) => pod.metadata.labels?.[key] !== before[index]);
  if (changed) {
    throw new InputError(
      `The mesh needs the pod label ${changed} changed, but the workload's selector uses it and cannot change.`,
      'Remove inMesh, or take the label out of the selector.',
    );
  }
  return withPodTemplate(object, pod);
}
