import { ApiObject, JsonPatch } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Application } from './application';
import { ClientBackoff, resolveBackoff } from './client-backoff';
import { ClusterTarget } from './cluster-target';
import { FoundWorkload } from './find-workloads';
import { Hook } from './hook';
import { originalJson, transformerAt } from './intercept';
import { mergeOptions, mergeTargets } from './merge-options';
import { PodLifecycleApplyOptions } from './options';
import { PodLifecycleGroup } from './pod-lifecycle-group';
import { atPath, warnOnce } from './reporting';
import { Sidecar } from './sidecar';
import { InputError } from '../kubernetes/input-error';
import { HookPhase, Json } from '../kubernetes/pod-types';
import { readWorkload, valueAt } from '../kubernetes/workload';
import { diagramPlan } from '../pod/diagram';
import { explainPlan } from '../pod/explain';
import { Role } from '../pod/intent';
import { Plan, planPod } from '../pod/plan';
import { transformWorkload } from '../pod/transform';

/** Numbers each declaration, so that sidecars keep the order of the user's code however late a workload is found. */
let declarations = 0;

/** How one workload's pods start, stop and finish. */
export class PodLifecycle {
  /**
   * Manages the lifecycle of the workloads in a scope, whatever made them: `Helm`, `Include`, an `ApiObject`,
   * an imported class, or any version of cdk8s-plus.
   *
   * Workloads that are added to the scope later are covered too. Matching nothing is an error.
   * Options applied to the same workload are merged, and conflicting values are an error.
   */
  public static apply(scope: IConstruct, options: PodLifecycleApplyOptions = {}): PodLifecycleGroup {
    const order = declarations++;
    const application = new Application(scope, options.selector ?? {}, (workload) => PodLifecycle.at(workload).declare(order, options));
    return PodLifecycleGroup._of(() => application.refresh().map((workload) => PodLifecycle.at(workload)));
  }

  /**
   * The lifecycle of one of the library's own constructs.
   *
   * @param props of which only the lifecycle options are read.
   * @param role is asked for at synth, and may throw an `InputError`.
   * @internal
   */
  public static _forConstruct(construct: IConstruct, object: ApiObject, props: PodLifecycleApplyOptions, role: () => Role): PodLifecycle {
    const lifecycle = PodLifecycle.at({ object, path: [], kind: object.kind, name: object.name });
    lifecycle.declare(declarations++, props);
    lifecycle.owner = { construct, role };
    props.target?.attachTo(construct);
    return lifecycle;
  }

  private static at({ object, path, kind, name }: Omit<FoundWorkload, 'labelOf'>): PodLifecycle {
    return transformerAt(object, path, () => new PodLifecycle(object, path, kind, name ?? ''));
  }

  /** The workload's kind, as in `Deployment`. */
  public readonly kind: string;

  /** The workload's name. */
  public readonly name: string;

  /** @internal */
  public readonly _path: string[];

  private readonly declared: { order: number; options: PodLifecycleApplyOptions }[] = [];
  private readonly hooks: { container: string; phase: HookPhase; hook: Hook }[] = [];
  private readonly backoffs: { backoff: ClientBackoff; containers?: string[] }[] = [];
  private readonly patches: JsonPatch[] = [];
  private owner?: { construct: IConstruct; role: () => Role };

  private constructor(private readonly object: ApiObject, path: string[], kind: string, name: string) {
    this._path = path;
    this.kind = kind;
    this.name = name;
  }

  /** Adds a sidecar, which starts after those declared before it. */
  public addSidecar(sidecar: Sidecar): void {
    this.declare(declarations++, { sidecars: [sidecar] });
  }

  /**
   * Runs a hook once the container has started, after any that it already has.
   *
   * The hook races the container's own program, so it cannot hold that back. If it fails, the container is killed.
   */
  public addPostStart(containerName: string, hook: Hook): void {
    this.hooks.push({ container: containerName, phase: 'postStart', hook });
  }

  /** Runs a hook before the container is stopped: after the delay and any hook that it already has, within `shutdownTimeout`. */
  public addPreStop(containerName: string, hook: Hook): void {
    this.hooks.push({ container: containerName, phase: 'preStop', hook });
  }

  /**
   * Sets client-go's backoff.
   *
   * @param containerNames the containers that get it. By default, every app container.
   */
  public addBackoff(backoff: ClientBackoff = {}, containerNames?: string[]): void {
    this.backoffs.push({ backoff, containers: containerNames });
  }

  /**
   * Patches the workload's final JSON.
   *
   * Unlike `ApiObject.addJsonPatch()`, it can reach what this library adds, and no field is filtered out afterwards.
   */
  public addJsonPatch(...ops: JsonPatch[]): void {
    this.patches.push(...ops);
  }

  /** The mode and why it was chosen, the start order, and the shutdown second by second, as text. */
  public explain(): string {
    return this.describe(explainPlan);
  }

  /** The same as `explain()`, as a Mermaid Gantt chart. */
  public diagram(): string {
    return this.describe(diagramPlan);
  }

  /**
   * The target from the options, else `fallback`, else the scope's.
   *
   * @internal
   */
  public _target(fallback?: ClusterTarget): ClusterTarget {
    return mergeTargets(this.orderedOptions(), this.object, fallback);
  }

  /** @internal */
  public _transform(workload: Json): Json {
    return atPath(() => this.location, () => {
      const plan = this.plan(workload);
      const transformed = this.patch(transformWorkload(workload, plan));
      for (const warning of plan.targetWarnings) warnOnce(this.object, this.location, warning, warning);
      for (const warning of plan.warnings) warnOnce(this.object, this.location, warning);
      return transformed;
    });
  }

  private get location(): string {
    return this.owner?.construct.node.path ?? `${this.object.node.path} (${this.kind}/${this.name})`;
  }

  private describe(format: (plan: Plan) => string): string {
    return atPath(this.location, () => format(this.plan(valueAt(originalJson(this.object), this._path) as Json)));
  }

  /** An application finds the same workload many times, and may find it after a later one has. */
  private declare(order: number, options: PodLifecycleApplyOptions): void {
    if (this.declared.some((earlier) => earlier.order === order)) return;
    if (this.declared.push({ order, options }) > 1) this.declared.sort((a, b) => a.order - b.order);
  }

  private orderedOptions(): PodLifecycleApplyOptions[] {
    return this.declared.map(({ options }) => options);
  }

  private plan(workload: Json): Plan {
    // The items of a List are all found by the validation, and looking again would render the List once for each.
    if (this._path.length === 0) Application.reach(this.object);
    const options = this.orderedOptions();
    const target = mergeTargets(options, this.object)._resolve();
    const merged = mergeOptions(options, this.object);
    for (const { backoff, containers } of this.backoffs) merged.backoffs.push({ backoff: resolveBackoff(backoff), containers });
    const hooks = this.hooks.map(({ container, phase, hook }) => ({ container, phase, step: hook._toStep() }));
    return planPod(readWorkload(workload), Object.assign(merged, { role: this.owner?.role(), hooks }), target);
  }

  private patch(workload: Json): Json {
    if (this.patches.length === 0) return workload;
    // Copies, so that no patch changes a value that the user still holds, and none is shared to become a YAML anchor.
    const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value));
    try {
      return copy(this.patches.reduce((json: Json, op) => JsonPatch.apply(copy(json), op), workload));
    } catch (error) {
      throw new InputError(
        `A patch from addJsonPatch() does not apply: ${(error as Error).message.split('\n')[0]}.`,
        'Compare its path with the synthesized YAML, where containers may have moved.',
      );
    }
  }
}
