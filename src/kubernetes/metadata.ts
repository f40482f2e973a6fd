import { isJson, valueAt } from './json';
import { Metadata } from './pod-types';

/** What can be read of an object's or a template's metadata, whatever its shape. */
export function metadataOf(object: unknown): Metadata {
  const metadata = valueAt(object, ['metadata']);
  const { name, namespace } = stringsOf(metadata);
  return { name, namespace, labels: stringsOf(valueAt(metadata, ['labels'])), annotations: annotationsOf(object) };
}

export function annotationsOf(object: unknown): Record<string, string> {
  return stringsOf(valueAt(object, ['metadata', 'annotations']));
}

export function stringsOf(map: unknown): Record<string, string> {
  const strings: Record<string, string> = {};
  if (!isJson(map)) return strings;
  for (const key of Object.keys(map)) {
    if (map[key] !== undefined && typeof map[key] !== 'object') strings[key] = String(map[key]);
  }
  return strings;
}

/** What to call an object in a report. A hook Job may have only the beginning of a name. */
export function displayNameOf(object: unknown): string {
  return String(valueAt(object, ['metadata', 'name']) ?? valueAt(object, ['metadata', 'generateName']) ?? '');
}
