import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldersUpFrom, isWithin } from './folders';
import { Kustomization, readKustomization } from './kustomization';

/** One way in which a file gets into a cluster. */
export interface Build {
  /** The folder of a kustomization that no other one builds on. */
  readonly root: string;
  /** The one that the kustomizations give the file's objects, if they do. */
  readonly namespace?: string;
}

export interface Overlay extends Pick<Kustomization, 'folder' | 'isComponent'> {
  readonly inflatesCharts: boolean;
}

/** What the charts and kustomizations around some files make of them. It takes and gives real paths. */
export class Repository {
  private readonly kustomizations = new Map<string, Kustomization | undefined>();
  private readonly charts = new Map<string, string | undefined>();
  private readonly builds = new Map<string, Build[]>();
  private readonly patches = new Map<string, Kustomization>();
  private readonly data = new Set<string>();

  /** Kustomizations above the files count too, so that a patch is a patch whichever folder is named. */
  constructor(private readonly files: readonly string[]) {
    for (const folder of new Set(files.map((file) => dirname(file)))) {
      const folders = foldersUpFrom(folder);
      folders.forEach((one) => this.load(one));
      this.charts.set(folder, folders.find(isChart));
    }
    for (const root of this.outermost([...this.kustomizations.values()].flatMap((one) => one ?? []))) this.build(root.folder, { root: root.folder });
  }

  /** The nearest chart that holds the file. */
  public chartOf(file: string): string | undefined {
    return this.charts.get(dirname(file));
  }

  public isTemplate(file: string): boolean {
    const chart = this.chartOf(file);
    return chart !== undefined && isWithin(join(chart, 'templates'), file);
  }

  /** A kustomization that lists the file as a patch. */
  public listerOfPatch(file: string): Kustomization | undefined {
    return this.patches.get(file);
  }

  /** Whether the file is in the folder of a kustomization, or below it, and yet no kustomization builds on it. */
  public isUnlisted(file: string): boolean {
    return !this.builds.has(file) && foldersUpFrom(dirname(file)).some((folder) => this.kustomizations.get(folder));
  }

  /** Whether the file is only the content of a generated ConfigMap or Secret. */
  public isData(file: string): boolean {
    return this.data.has(file) && !this.builds.has(file);
  }

  /** Empty unless a kustomization builds on the file. */
  public buildsOf(file: string): readonly Build[] {
    return this.builds.get(file) ?? [];
  }

  /** The outermost kustomizations among the files whose output differs from the files that they list. */
  public get overlays(): Overlay[] {
    const files = new Set(this.files);
    const given = [...this.kustomizations.values()].flatMap((one) => one && files.has(one.file) ? one : []);
    return this.outermost(given).flatMap((overlay) => {
      const parts = [overlay, ...this.below([overlay])];
      const { folder, isComponent } = overlay;
      return parts.every(({ onlyLists }) => onlyLists) ? [] : { folder, isComponent, inflatesCharts: parts.some((part) => part.inflatesCharts) };
    });
  }

  private load(path: string): void {
    if (this.kustomizations.has(path)) return;
    const kustomization = readKustomization(path);
    this.kustomizations.set(path, kustomization);
    kustomization?.patches.forEach((file) => this.patches.set(file, kustomization));
    kustomization?.data.forEach((file) => this.data.add(file));
    kustomization?.resources.forEach((resource) => this.load(resource));
  }

  /** The kustomizations that these build on, at any depth. */
  private below(all: readonly Kustomization[], found: Set<Kustomization> = new Set()): Set<Kustomization> {
    for (const resource of all.flatMap(({ resources }) => resources)) {
      const base = this.kustomizations.get(resource);
      if (base && !found.has(base)) this.below([base], found.add(base));
    }
    return found;
  }

  private outermost(all: readonly Kustomization[]): Kustomization[] {
    const bases = this.below(all);
    return all.filter((one) => !bases.has(one));
  }

  private build(path: string, { root, namespace }: Build): void {
    const known = this.buildsOf(path);
    if (known.some((build) => build.root === root && build.namespace === namespace)) return;
    this.builds.set(path, [...known, { root, namespace }]);
    const kustomization = this.kustomizations.get(path);
    // An outer kustomization runs last, so its namespace wins.
    kustomization?.resources.forEach((resource) => this.build(resource, { root, namespace: namespace ?? kustomization.namespace }));
  }
}

/** The chart to render for this one: a subchart comes with its parent. */
export function topChart(chart: string): string {
  const parent = dirname(dirname(chart));
  return basename(dirname(chart)) === 'charts' && isChart(parent) ? topChart(parent) : chart;
}

function isChart(folder: string): boolean {
  return existsSync(join(folder, 'Chart.yaml'));
}
