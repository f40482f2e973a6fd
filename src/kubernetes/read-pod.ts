import { InputError } from './input-error';
import { isJson, Json, PodTemplate } from './pod-types';

/** Returns the clean form of the value at `field`, or undefined where it stands for "not set". */
type Reader = (value: unknown, field: string) => unknown;

function wrongType(value: unknown, field: string, wanted: string): InputError {
  return new InputError(`${field} is ${JSON.stringify(value)}, but must be ${wanted}.`, 'Correct it in the manifest or the chart\'s values.');
}

const text: Reader = (value, field) => {
  if (typeof value === 'string') return value;
  // 1.10 has already become 1.1, so only whole numbers can be turned back into what was written.
  if (typeof value === 'boolean' || Number.isSafeInteger(value)) return String(value);
  throw wrongType(value, field, 'a quoted string');
};

const isDigits = (value: unknown): boolean => /^\d+$/.test(String(value)) && !Array.isArray(value);

const count: Reader = (value, field) => {
  if (isDigits(value)) return Number(value);
  throw wrongType(value, field, 'a whole number');
};

const flag: Reader = (value, field) => {
  if (typeof value === 'boolean') return value;
  if (/^(true|false)$/.test(String(value))) return String(value) === 'true';
  throw wrongType(value, field, 'true or false');
};

const port: Reader = (value, field) => typeof value === 'string' && !isDigits(value) ? value : count(value, field);

const unchanged: Reader = (value) => value;

function listOf(read: Reader): Reader {
  return (value, field) => {
    if (!Array.isArray(value)) throw wrongType(value, field, 'a list');
    return value.map((item: unknown, index) => read(item ?? null, `${field}[${index}]`));
  };
}

/** An object with these readers for the fields that we use, and `others` for the rest. */
function objectOf(readers: Record<string, Reader>, required: string[] = [], others: Reader = unchanged): Reader {
  return (value, field) => {
    if (!isJson(value)) throw wrongType(value, field, 'an object');
    const clean: Json = {};
    for (const key of Object.keys(value)) {
      const item = value[key];
      if (item === null || item === undefined) continue;
      const read = Object.hasOwn(readers, key) ? readers[key] : others;
      const result = read === unchanged ? item : read(item, `${field}.${key}`);
      if (result !== undefined) clean[key] = result;
    }
    for (const key of required) {
      if (clean[key] === undefined) throw new InputError(`${field}.${key} is missing.`, 'Set it in the manifest or the chart\'s values.');
    }
    return clean;
  };
}

function unlessEmpty(read: Reader): Reader {
  return (value, field) => {
    const result = read(value, field) as object;
    return Object.keys(result).length > 0 ? result : undefined;
  };
}

const ACTIONS = {
  exec: objectOf({ command: unlessEmpty(listOf(text)) }, ['command']),
  httpGet: objectOf({ port, path: text, host: text, httpHeaders: listOf(objectOf({ name: text, value: text }, ['name', 'value'])) }, ['port']),
  tcpSocket: objectOf({ port }, ['port']),
};

const readHandler = unlessEmpty(objectOf({ ...ACTIONS, sleep: objectOf({ seconds: count }, ['seconds']) }));

const handler: Reader = (value, field) => {
  const result = readHandler(value, field) as Json | undefined;
  if (result && Object.keys(result).length > 1) throw wrongType(value, field, 'exactly one action');
  return result;
};

const probe = unlessEmpty(objectOf({
  ...ACTIONS,
  grpc: objectOf({ port: count }, ['port']),
  initialDelaySeconds: count,
  periodSeconds: count,
  timeoutSeconds: count,
  successThreshold: count,
  failureThreshold: count,
}));

const container = objectOf({
  name: text,
  command: unlessEmpty(listOf(text)),
  args: listOf(text),
  env: listOf(objectOf({ name: text, value: text }, ['name'])),
  ports: listOf(objectOf({ containerPort: count }, ['containerPort'])),
  lifecycle: unlessEmpty(objectOf({ postStart: handler, preStop: handler })),
  startupProbe: probe,
  readinessProbe: probe,
  livenessProbe: probe,
  volumeMounts: listOf(objectOf({})),
}, ['name']);

const stringMap = unlessEmpty(objectOf({}, [], text));

const metadata = objectOf({ labels: stringMap, annotations: stringMap });

const spec = objectOf({
  containers: unlessEmpty(listOf(container)),
  initContainers: unlessEmpty(listOf(container)),
  volumes: listOf(objectOf({ name: text }, ['name'])),
  hostNetwork: flag,
  terminationGracePeriodSeconds: count,
  securityContext: objectOf({}),
}, ['containers']);

/**
 * Copies a pod template into the form that its type promises, from the forms that charts write:
 * nulls, empty maps, numbers for strings and strings for numbers. Anything else is an error that names the field.
 *
 * Whatever the library may change is copied; the rest is shared with the input.
 */
export function readPodTemplate(template: Json, path: string[]): PodTemplate {
  const prefix = path.reduce((joined, key) => `${joined}${key}.`, '');
  return {
    metadata: metadata(template.metadata ?? {}, `${prefix}metadata`),
    spec: spec(template.spec ?? {}, `${prefix}spec`),
  } as PodTemplate;
}
