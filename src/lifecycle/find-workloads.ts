import { ApiObject } from 'cdk8s';
import { originalJson } from './intercept';
import { WorkloadSelector } from './options';
import { Metadata } from '../kubernetes/pod-types';
import { expandList, isListKind, isWorkload, isWorkloadKind } from '../kubernetes/workload';

export interface FoundWorkload {
  readonly object: ApiObject;
  /** Where it is in the object: at the root, or among the items of a List. */
  readonly path: string[];
  readonly kind: string;
  readonly name?: string;
  labelOf(key: string): unknown;
}

/**
 * The workloads that an object holds.
 *
 * Most are told without rendering, which is slow, and fails on a cdk8s-plus workload that has no container yet.
 */
export function workloadsIn(object: ApiObject): FoundWorkload[] {
  const { apiVersion, kind, name } = object;
  if (!isListKind(kind)) {
    const found = isWorkloadKind(apiVersion, kind) && (kind !== 'Rollout' || isWorkload(originalJson(object)));
    return found ? [{ object, path: [], kind, name, labelOf: (key) => object.metadata.getLabel(key) }] : [];
  }
  return expandList(originalJson(object)).filter((item) => isWorkload(item.object)).map(({ object: item, path }) => {
    const metadata = item.metadata as Metadata | undefined;
    return { object, path, kind: String(item.kind), name: metadata?.name, labelOf: (key) => metadata?.labels?.[key] };
  });
}

export function matches(workload: FoundWorkload, { kind, name, labels = {} }: WorkloadSelector): boolean {
  return (kind === undefined || kind === workload.kind) &&
    (name === undefined || name === workload.name) &&
    Object.entries(labels).every(([key, value]) => (workload.labelOf(key) ?? undefined) !== undefined && String(workload.labelOf(key)) === value);
}
