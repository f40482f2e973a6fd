import { isDeepStrictEqual } from 'node:util';
import { IConstruct } from 'constructs';
import { resolveBackoff } from './client-backoff';
import { ClusterTarget } from './cluster-target';
import { PodLifecycleApplyOptions } from './options';
import { resolveProxyOptions } from './proxy-options';
import { wholeSeconds } from './seconds';
import { InputError } from '../kubernetes/input-error';
import { ProxySettings } from '../mesh/adapter';
import { DeclaredSidecar, Intent } from '../pod/intent';

type DurationOption = 'startupTimeout' | 'preStopDelay' | 'shutdownTimeout' | 'terminationGracePeriod';

/** Merges all the options that were applied to one workload. Lists add up, and other values have to agree. */
export function mergeOptions(all: PodLifecycleApplyOptions[], scope: IConstruct): Intent {
  const seconds = (option: DurationOption, least?: number): number | undefined =>
    agreed(option, all.map((options) => wholeSeconds(options[option], option, least)), ' s');
  return {
    // No option sets these two, but V8 is many times slower to add a field to a spread copy than to replace one.
    role: undefined,
    hooks: [],
    inMesh: agreed('inMesh', all.map(({ inMesh }) => inMesh)),
    waitForApiServer: agreed('waitForApiServer', all.map(({ waitForApiServer }) => waitForApiServer)),
    startupTimeout: seconds('startupTimeout', 1),
    preStopDelay: seconds('preStopDelay'),
    shutdownTimeout: seconds('shutdownTimeout'),
    terminationGracePeriod: seconds('terminationGracePeriod'),
    proxy: mergeFields('proxy', given(all, 'proxy').map((proxy) => resolveProxyOptions(proxy))) as ProxySettings,
    sidecars: mergeSidecars(given(all, 'sidecars').flat().map((sidecar) => sidecar._declare(scope))),
    backoffs: given(all, 'backoff').map((backoff) => ({ backoff: resolveBackoff(backoff) })),
  };
}

export function mergeTargets(all: PodLifecycleApplyOptions[], scope: IConstruct, fallback?: ClusterTarget): ClusterTarget {
  const [first, ...others] = given(all, 'target');
  if (others.some((other) => !isDeepStrictEqual(other._identity, first._identity))) {
    throw new InputError('The workload is given conflicting values for target.', 'Set it in one place.');
  }
  return first ?? fallback ?? ClusterTarget._nearest(scope);
}

function given<K extends 'target' | 'proxy' | 'sidecars' | 'backoff'>(all: PodLifecycleApplyOptions[], option: K): NonNullable<PodLifecycleApplyOptions[K]>[] {
  return all.filter((options) => options[option]).map((options) => options[option]!);
}

function agreed<T>(option: string, values: (T | undefined)[], unit: string = ''): T | undefined {
  const first = values.find((value) => value !== undefined);
  const other = values.find((value) => value !== undefined && value !== first && !isDeepStrictEqual(value, first));
  if (other !== undefined) {
    throw new InputError(
      `The workload is given conflicting values for ${option}: ${JSON.stringify(first)}${unit} and ${JSON.stringify(other)}${unit}.`,
      'Set it in one place, or narrow the selectors so that only one of them matches this workload.',
    );
  }
  return first;
}

function mergeFields(option: string, objects: object[]): object {
  if (objects.length === 0) return {};
  const entries = objects.flatMap((object) => Object.entries(object)).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, first]) => {
    const values = entries.filter(([other]) => other === key).map(([, value]) => value);
    if (Array.isArray(first)) return [key, values.flat()];
    return [key, typeof first === 'object' ? mergeFields(`${option}.${key}`, values) : agreed(`${option}.${key}`, values)];
  }));
}

/** A sidecar that is declared twice is one sidecar, with the options of both. */
function mergeSidecars(sidecars: DeclaredSidecar[]): DeclaredSidecar[] {
  return [...new Set(sidecars.map(({ traits }) => traits.name))].map((name) => {
    const same = sidecars.filter(({ traits }) => traits.name === name);
    const [first = same[0], ...others] = same.filter(({ container }) => container);
    if (others.some(({ container }) => !isDeepStrictEqual(container, first.container))) {
      throw new InputError(`Duplicate container name "${name}": two different sidecars have it.`, 'Give each sidecar its own name.');
    }
    const traits = mergeFields(`sidecar "${name}"`, same.map((sidecar) => sidecar.traits));
    return { ...first, traits: { ...traits, name } };
  });
}
