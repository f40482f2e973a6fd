import { Fault, warning } from './rule';
import { isSurrounding, metadataOf } from './surroundings';
import { Json } from '../kubernetes/pod-types';
import { isWorkloadKind, WORKLOAD_KINDS } from '../kubernetes/workload';

const KINDS = new Map([...WORKLOAD_KINDS, 'Service', 'Namespace'].map((kind) => [kind.toLowerCase(), kind]));

/** The kind that the checks read, if the object has it in any spelling. */
export function intendedKind(apiVersion: unknown, kind: unknown): string | undefined {
  const meant = KINDS.get(String(kind).normalize('NFKC').toLowerCase().replace(/[^a-z\d]/g, ''));
  return isWorkloadKind(apiVersion, meant) || isSurrounding(apiVersion, meant) ? meant : undefined;
}

/** Slips that would hide a workload from the checks, or part it from its Service or Namespace, without a word. */
export function misspellings(object: Json): Fault[] {
  const kind = intendedKind(object.apiVersion, object.kind);
  if (kind === undefined) return [];
  if (kind !== object.kind) return [warning(`The kind is ${JSON.stringify(object.kind)}, so the checks skip the object.`, `Write "${kind}".`)];
  const namespace = metadataOf(object)[kind === 'Namespace' ? 'name' : 'namespace'];
  // A placeholder is filled in after synth.
  if (!namespace || /^[a-z\d-]+$|[${<]/.test(namespace)) return [];
  return [warning(`${JSON.stringify(namespace)} cannot be a namespace.`, 'Use lower-case letters, digits and dashes.')];
}
