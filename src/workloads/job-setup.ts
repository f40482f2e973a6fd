import { createHash } from 'node:crypto';
import { ApiObject, JsonPatch } from 'cdk8s';
import { JobProps, RestartPolicy } from 'cdk8s-plus-27';
import { IConstruct } from 'constructs';
import { InputError } from '../kubernetes/input-error';
import { PodLifecycleOptions } from '../lifecycle/options';
import { PodLifecycle } from '../lifecycle/pod-lifecycle';

// What MeshAwareJob and MeshAwareCronJob share.

/** How many pods a Job runs. */
export interface JobConcurrencyOptions {
  /**
   * The most pods that run at once.
   *
   * @default 1
   */
  readonly parallelism?: number;

  /**
   * How many pods must succeed.
   *
   * @default - one; with `parallelism`, the Job is done once any pod has succeeded and all have ended
   */
  readonly completions?: number;
}

/** cdk8s-plus turns an explicit `undefined` into `Always`. */
export function withJobDefaults<T extends JobProps>(props: T): T {
  return Object.assign({}, props, { restartPolicy: props.restartPolicy ?? RestartPolicy.NEVER });
}

export interface JobShape {
  readonly nameLimit: number;
  /** A JSON pointer to the Job's spec. */
  readonly specPath: string;
}

type AnyJobProps = JobProps & JobConcurrencyOptions & PodLifecycleOptions;

export function setUpJob(job: IConstruct, object: ApiObject, props: AnyJobProps, shape: JobShape): PodLifecycle {
  if (props.metadata?.name === undefined) fitGeneratedName(object, shape.nameLimit);
  addConcurrency(object, shape.specPath, props);
  return PodLifecycle._forConstruct(job, object, props, () => {
    checkNameLength(object, shape.nameLimit);
    checkConcurrency(props);
    return { inMesh: true };
  });
}

const FIELDS = ['parallelism', 'completions'] as const;

/** cdk8s-plus-27 has no props for these. */
function addConcurrency(object: ApiObject, jobSpecPath: string, options: JobConcurrencyOptions): void {
  for (const field of FIELDS) {
    if (options[field] !== undefined) object.addJsonPatch(JsonPatch.add(`${jobSpecPath}/${field}`, options[field]));
  }
}

function checkConcurrency(options: JobConcurrencyOptions): void {
  for (const field of FIELDS) {
    const value = options[field] ?? 0;
    if (!Number.isInteger(value) || value < 0) throw new InputError(`${field} is ${value}.`, 'Use a whole number, 0 or more.');
  }
}

const HASH_LENGTH = 8;

/** Shortens a generated name that is over the limit. The hash of the whole name keeps it unique and stable. */
function fitGeneratedName(object: ApiObject, limit: number): void {
  if (object.name.length <= limit) return;
  const hash = createHash('sha256').update(object.name).digest('hex').slice(0, HASH_LENGTH);
  const name = `${object.name.slice(0, limit - HASH_LENGTH - 1).replace(/[-.]+$/, '')}-${hash}`;
  // cdk8s names an object in its constructor, which cdk8s-plus calls before a subclass has a path to name it by.
  Object.assign(object, { name });
  Object.assign(object.metadata, { name });
}

function checkNameLength({ kind, name }: ApiObject, limit: number): void {
  if (name.length > limit) {
    throw new InputError(`The name "${name}" has ${name.length} characters, and a ${kind}'s may have ${limit}.`, 'Shorten metadata.name, or leave it out.');
  }
}
