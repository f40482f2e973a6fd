import { findFiles, readStream, readText } from './files';
import { findObjects, FoundObject } from './objects';
import { Source, STDIN } from './source';
import { Cluster } from '../../engine/options/read-target';
import { Document } from '../../engine/report';
import { attempt } from '../../kubernetes/attempt';
import { InputError } from '../../kubernetes/input-error';
import { Clusters, TargetFlags } from '../config/clusters';
import { Config, loadConfig, readFunctionConfig } from '../config/config';
import { Terminal } from '../terminal';

/** The flags that every command has. */
export interface CommonFlags extends TargetFlags {
  readonly config?: string;
}

export interface Manifest extends Document, FoundObject {
  readonly source: Source;
  readonly cluster: Cluster;
}

export interface Input {
  readonly config: Config;
  /** Without the files in folders that hold no Kubernetes object. */
  readonly sources: readonly Source[];
  readonly manifests: readonly Manifest[];
  /** How many documents are not Kubernetes objects. */
  readonly skipped: number;
}

/** Reads all that a command works on. Throws an `InputError` if any of it cannot be read. */
export async function readInput(paths: readonly string[], flags: CommonFlags, terminal: Terminal): Promise<Input> {
  if (paths.length === 0 && terminal.stdin.isTTY) throw new InputError('There is no input.', 'Name files or folders, or pipe manifests in.');
  let config = loadConfig(flags.config);
  const piped = paths.length === 0 || paths.includes('-') ? new Source(STDIN, await readStream(terminal.stdin)) : undefined;
  if (piped && flags.config === undefined) config = readFunctionConfig(piped) ?? config;
  const clusters = new Clusters(config, flags);

  const sources: Source[] = [];
  const manifests: Manifest[] = [];
  let skipped = 0;
  for (const { path, inFolder } of findFiles(paths.length > 0 ? paths : ['-'], config.isIgnored)) {
    const source = path === '-' ? piped : readSource(path, inFolder);
    const found = source ? findObjects(source) : { objects: [], skipped: 1 };
    skipped += found.skipped;
    if (!source || (inFolder && found.objects.length === 0)) continue;
    const cluster = clusters.of(source.name);
    sources.push(source);
    for (const object of found.objects) manifests.push({ ...object, source, cluster, target: cluster.target, path: object.template ?? source.name });
  }
  return { config, sources, manifests, skipped };
}

/** A folder may hold files of other tools that are not quite YAML, such as JSON with comments. Those give undefined. */
function readSource(path: string, inFolder: boolean): Source | undefined {
  const text = readText(path);
  const source = attempt(() => new Source(path, text));
  if (!(source instanceof InputError)) return source;
  if (inFolder && !/\b(apiVersion|kind)["']?\s*:|\.Values\b|\{\{-?\s*include\b|\0/.test(text)) return undefined;
  throw source;
}

/** An object's neighbours are those that go to the same cluster. */
export function byCluster(manifests: readonly Manifest[]): [Cluster, Manifest[]][] {
  return [...new Set(manifests.map(({ cluster }) => cluster))]
    .map((cluster) => [cluster, manifests.filter((manifest) => manifest.cluster === cluster)]);
}
