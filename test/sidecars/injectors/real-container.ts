import type { Manifest } from '../../cluster/harness/api';
import { rawContainer } from '../../cluster/scenarios/containers';
import { imageOf } from '../rig/images';
import { ProgramName } from '../rig/install';

/** A container of one of the real programs, which meets the `restricted` level. */
export function realContainer(name: string, program: ProgramName, fields: Manifest): Manifest {
  return rawContainer(name, [], { image: imageOf(program), command: undefined, resources: { requests: { cpu: '20m' } }, ...fields });
}

/** A pod's annotations that begin with a prefix, by the rest of their names. */
export function settingsOf({ metadata }: Manifest, prefix: string): Record<string, string> {
  const annotations = Object.entries<string>(metadata?.annotations ?? {});
  return Object.fromEntries(annotations.filter(([key]) => key.startsWith(prefix)).map(([key, value]) => [key.slice(prefix.length), value]));
}
