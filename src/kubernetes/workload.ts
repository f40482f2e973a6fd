import { InputError } from './input-error';
import { isJson, Json, Metadata, PodTemplate } from './pod-types';
import { readPodTemplate } from './read-pod';

const TEMPLATE = ['spec', 'template'];

/** Each workload kind, with its API group and the path to its pod template. */
const KINDS = new Map<string, { group: string; path: string[] }>([
  ['Pod', { group: '', path: [] }],
  ['Deployment', { group: 'apps', path: TEMPLATE }],
  ['StatefulSet', { group: 'apps', path: TEMPLATE }],
  ['DaemonSet', { group: 'apps', path: TEMPLATE }],
  ['ReplicaSet', { group: 'apps', path: TEMPLATE }],
  ['Job', { group: 'batch', path: TEMPLATE }],
  ['CronJob', { group: 'batch', path: ['spec', 'jobTemplate', ...TEMPLATE] }],
  ['Rollout', { group: 'argoproj.io', path: TEMPLATE }],
]);

export const WORKLOAD_KINDS = [...KINDS.keys()];

/** The group matters because custom resources reuse these kinds with another shape, as Volcano does with `Job`. */
export function isWorkloadKind(apiVersion: unknown, kind: unknown): boolean {
  const group = String(apiVersion).split('/').slice(0, -1).join('/');
  return KINDS.get(String(kind))?.group === group;
}

/** An Argo Rollout with `workloadRef` borrows another object's pods, so it is not one. */
export function isWorkload(object: Json): boolean {
  return isWorkloadKind(object.apiVersion, object.kind) && !(object.kind === 'Rollout' && valueAt(object, ['spec', 'workloadRef']));
}

export function isListKind(kind: unknown): boolean {
  return String(kind).endsWith('List');
}

/** The object itself or, for a `List`, the objects in it, each with its path from the root. */
export function expandList(object: Json, path: string[] = []): { object: Json; path: string[] }[] {
  if (!isListKind(object.kind) || !Array.isArray(object.items)) return [{ object, path }];
  return object.items.flatMap((item: unknown, index) => isJson(item) ? expandList(item, [...path, 'items', String(index)]) : []);
}

export function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (value as Json | undefined)?.[key], root);
}

/** A copy of `root` with the value at `path` replaced. Whatever is off the path is shared. */
export function withValueAt<T>(root: T, path: readonly string[], value: unknown): T {
  if (path.length === 0) return value as T;
  const key = path[0];
  const copy = (Array.isArray(root) ? [...root] : { ...root }) as Json;
  copy[key] = withValueAt(copy[key], path.slice(1), value);
  return copy as T;
}

export interface Workload {
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  /** Whether its pods are meant to end: a Job, a CronJob, or a bare Pod that is not restarted after success. */
  readonly isJob: boolean;
  /** A private copy, in clean form. */
  readonly pod: PodTemplate;
}

/** Reads an object for which `isWorkload` holds. */
export function readWorkload(object: Json): Workload {
  const kind = String(object.kind);
  const path = templatePath(kind);
  const template = valueAt(object, path);
  if (!isJson(template)) throw new InputError(`${path.join('.')} is missing.`, `Give the ${kind} a pod template.`);
  const pod = readPodTemplate(template, path);
  const { name, namespace }: Metadata = isJson(object.metadata) ? object.metadata : {};
  const isJob = kind === 'Job' || kind === 'CronJob' || (kind === 'Pod' && (pod.spec.restartPolicy ?? 'Always') !== 'Always');
  return { kind, name, namespace, isJob, pod };
}

/** A copy of the workload with another pod template. */
export function withPodTemplate(object: Json, pod: PodTemplate): Json {
  const path = templatePath(String(object.kind));
  const hasMetadata = Object.keys(pod.metadata).length > 0;
  const template = sorted(hasMetadata ? pod : { spec: pod.spec }) as Json;
  return withValueAt(object, path, path.length > 0 ? template : { ...object, ...template });
}

export function templatePath(kind: string): string[] {
  return KINDS.get(kind)?.path ?? [];
}

/**
 * A deep copy in the form that cdk8s gives its own output: keys in order, and none undefined.
 * The YAML writer would turn `undefined` into `null`, and an object used twice into an anchor.
 */
function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isJson(value)) return value;
  const copy: Json = {};
  for (const key of sortedKeys(value)) {
    const item = value[key];
    copy[key] = typeof item === 'object' ? sorted(item) : item;
  }
  return copy;
}

/** The keys that have a value. They are few and mostly in order, which suits an insertion sort far better than `sort()`. */
function sortedKeys(object: Json): string[] {
  const keys: string[] = [];
  for (const key of Object.keys(object)) {
    if (object[key] === undefined) continue;
    let index = keys.length;
    for (; index > 0 && keys[index - 1] > key; index--) keys[index] = keys[index - 1];
    keys[index] = key;
  }
  return keys;
}
