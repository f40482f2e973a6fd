import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Finding } from './finding';
import { Candidate, judge, proofread, report } from './judge';
import { intendedKind } from './misspelt';
import { error } from './rule';
import { malformedWorkload } from './rules/malformed-workload';
import { Surroundings } from './surroundings';
import { InputError } from '../kubernetes/input-error';
import { Json } from '../kubernetes/pod-types';
import { expandList, isListKind, isWorkload, isWorkloadKind } from '../kubernetes/workload';
import { Application } from '../lifecycle/application';
import { ClusterTarget } from '../lifecycle/cluster-target';
import { existingTransformer } from '../lifecycle/intercept';
import { PodLifecycle } from '../lifecycle/pod-lifecycle';
import { atPath } from '../lifecycle/reporting';
import { Target } from '../pod/intent';

/** The findings for the final JSON of every workload under the scope, in an order that only their names decide. */
export function checkScope(scope: IConstruct, target: ClusterTarget | undefined, injectedByDefault: boolean): Finding[] {
  const surroundings = new Surroundings();
  const candidates: Candidate[] = [];
  const unreadable: Finding[] = [];

  for (const object of scope.node.findAll().filter(isOfInterest)) {
    const json = render(object);
    if (json instanceof InputError) {
      // A missing or wrong target is the caller's fault rather than the workload's, and is thrown.
      if (isWorkloadKind(object.apiVersion, object.kind)) targetOf(object, [], target);
      const workload = { kind: object.kind, metadata: { name: object.name } };
      unreadable.push(...report({ workload, path: object.node.path }, malformedWorkload, [error(json.problem, json.fix)]));
      continue;
    }
    for (const { object: item, path } of expandList(json)) {
      unreadable.push(...proofread(item, object.node.path));
      if (isWorkload(item)) candidates.push({ workload: item, path: object.node.path, target: targetOf(object, path, target) });
      else surroundings.add(item);
    }
  }
  return [...unreadable, ...candidates.flatMap((candidate) => judge(candidate, surroundings, injectedByDefault))]
    .sort((a, b) => a.path < b.path ? -1 : Number(a.path > b.path));
}

/** Rendering is the slow part, so other kinds are spared it. */
function isOfInterest(construct: IConstruct): construct is ApiObject {
  if (!ApiObject.isApiObject(construct)) return false;
  const { apiVersion, kind } = construct;
  return intendedKind(apiVersion, kind) !== undefined || isListKind(kind);
}

function render(object: ApiObject): Json | InputError {
  try {
    Application.reach(object);
    return object.toJson();
  } catch (thrown) {
    const { cause, message } = thrown as Error;
    return cause instanceof InputError ? cause : new InputError(`It cannot be rendered: ${message}.`, malformedWorkload.fix);
  }
}

function targetOf(object: ApiObject, path: string[], given: ClusterTarget | undefined): Target {
  const lifecycle = existingTransformer(object, path) as PodLifecycle | undefined;
  return atPath(object.node.path, () => (lifecycle?._target(given) ?? given ?? ClusterTarget._nearest(object))._resolve());
}
