import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { checkDocument } from '../engine/check';
import { Document, Report, toReports } from '../engine/report';
import { InputError } from '../kubernetes/input-error';
import { FieldPath, Json } from '../kubernetes/json';
import { KNOWN_KINDS } from '../kubernetes/kinds';
import { expandList, isListKind } from '../kubernetes/workload';
import { ClusterTarget } from '../lifecycle/cluster-target';
import { malformed, malformedWorkload } from '../rules/malformed-workload';
import { readsKind } from '../rules/misspelt';
import { ANY_CLUSTER, nearestTarget, requiredTarget } from '../synth/attached-target';
import { takeIn } from '../synth/cover-scope';
import { objectsIn } from '../synth/find-workloads';
import { previewJson } from '../synth/intercept';
import { ManagedObject } from '../synth/managed-object';
import { clusterOf, indexByCluster, Resident } from '../synth/neighbours';
import { atPath, identityOf } from '../synth/reporting';
import { Target } from '../view/target';

/** What the rules and the planner have to say of the final JSON under the scope, in an order that only names decide. */
export function checkScope(scope: IConstruct, target: ClusterTarget | undefined, injectedByDefault: boolean): Report[] {
  const documents: (Document & Resident)[] = [];
  const unreadable: Report[] = [];
  const planned: Report[] = [];

  for (const object of objectsIn(scope).filter(({ apiVersion, kind }) => isListKind(kind) || readsKind(apiVersion, kind))) {
    const { path } = object.node;
    const rendered = render(object);
    if (rendered instanceof InputError) {
      const stub = { apiVersion: object.apiVersion, kind: object.kind, metadata: { name: object.name } };
      unreadable.push(...toReports({ object: stub, path, target: targetOf(object, [], stub, target) }, [malformed(rendered)]));
      continue;
    }
    planned.push(...rendered.reports);
    const cluster = target ? undefined : clusterOf(object);
    for (const item of expandList(rendered.json)) {
      documents.push({ object: item.object, path, target: targetOf(object, item.path, item.object, target), cluster });
    }
  }
  const indexFor = indexByCluster(documents);
  const found = documents.flatMap((document) => checkDocument(document, indexFor(document.cluster), { injectedByDefault }));
  return withoutRepeats([...unreadable, ...found, ...beyond(found, planned)]
    .sort(({ finding: a }, { finding: b }) => a.path < b.path ? -1 : Number(a.path > b.path)));
}

export function withoutRepeats(reports: readonly Report[]): Report[] {
  const seen = new Set<string>();
  return reports.filter(({ finding }) => seen.size < seen.add(identityOf(finding)).size);
}

/** The planner's reports that no rule has made in other words. */
function beyond(found: readonly Report[], planned: readonly Report[]): Report[] {
  if (planned.length === 0) return [];
  const placeOf = ({ finding }: Report): string => identityOf({ ...finding, message: '' });
  const places = new Set(found.map(placeOf));
  return planned.filter((report) => !places.has(placeOf(report)));
}

function render(object: ApiObject): { json: Json; reports: Report[] } | InputError {
  try {
    takeIn(object);
    return ManagedObject.find(object)?.render() ?? { json: previewJson(object), reports: [] };
  } catch (thrown) {
    const { cause, message } = thrown as Error;
    return cause instanceof InputError ? cause : new InputError(`It cannot be rendered: ${message}.`, malformedWorkload.fix);
  }
}

/** A missing or wrong target is the caller's fault rather than the workload's, and is thrown. */
function targetOf(object: ApiObject, path: FieldPath, json: Json, given: ClusterTarget | undefined): Target {
  return atPath(() => object.node.path, () => {
    const target = ManagedObject.find(object)?.workloadAt(path)?.target(given) ?? given ?? nearestTarget(object)?.target;
    return (KNOWN_KINDS.of(json)?.failsSynth ? requiredTarget(target) : target)?._resolve() ?? ANY_CLUSTER;
  });
}
