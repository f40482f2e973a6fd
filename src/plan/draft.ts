import { Metadata, PodTemplate } from '../kubernetes/pod-types';

export function draftOf({ metadata, spec }: PodTemplate): PodTemplate {
  const lists = { containers: spec.containers.map(copy), initContainers: spec.initContainers?.map(copy) };
  return { metadata: copyMetadata(metadata), spec: Object.assign(copy(spec), lists) };
}

/** V8 is several times slower to add a field to a copy that a spread has made. */
function copy<T extends object>(fields: T): T {
  return Object.assign({}, fields);
}

export function copyMetadata(metadata: Metadata): Metadata {
  const { labels, annotations } = metadata;
  return Object.assign(copy(metadata), { labels: labels && copy(labels), annotations: annotations && copy(annotations) });
}
