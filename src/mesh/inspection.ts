import { Metadata } from '../kubernetes/pod-types';

// What the checks must know of a mesh in order to judge a pod that this library did not write.

/** A mesh setting that the mesh drops or refuses. */
export interface SettingFault {
  readonly problem: string;
  readonly fix: string;
  /** Whether the injector refuses the pod over it. */
  readonly rejectsPod?: boolean;
}

/** Something that a pod can turn on. */
export interface PodSwitch {
  /** Advice, as the rest of a sentence. */
  readonly howToTurnOn: string;
  /** Undefined where that is left to the install, whose default is off. */
  read(pod: Metadata): boolean | undefined;
}

/** Command lines that deal with the proxy without spelling out its ready or quit endpoint. */
export interface ProxyTools {
  readonly waits?: RegExp;
  readonly quits?: RegExp;
  /** Those that quit even after the app has failed. */
  readonly quitsOnFailure?: RegExp;
}

export interface ProxyInspection {
  /** What holds the app back in legacy mode. Undefined for a mesh that has nothing. */
  readonly hold?: PodSwitch;
  /** Undefined where the quit endpoint is always on. */
  readonly quitSwitch?: PodSwitch;
  /** Undefined where a pod cannot set the drain. */
  readonly drain?: { readonly defaultSeconds?: number; readonly howToSet: string };
  /** What the kubelet's GET cannot call, besides a quit endpoint that takes a POST. With no path, the whole port. */
  readonly closedToKubelet?: readonly { readonly port: number; readonly path?: string }[];
  /** The init containers that the injector adds. */
  readonly setupContainers?: readonly string[];
  /** The UID whose traffic is not captured. */
  readonly uid?: number;
  /** The annotations that take some outbound traffic out of the mesh. */
  readonly outboundExclusions: readonly string[];
  readonly tools?: ProxyTools;

  /**
   * @param own what the pod's own metadata says.
   * @param namespace undefined when the manifests do not have it.
   * @returns undefined where the install's default decides.
   */
  isInjected(own: boolean | undefined, pod: Metadata, namespace: Metadata | undefined): boolean | undefined;
  /** The pod's metadata with the settings that it takes from its namespace. */
  inherit?(pod: Metadata, namespace: Metadata): Metadata;
  /** Whether the injector turns a `tcpSocket` hook into a request to the proxy. */
  rewritesTcpHooks?(pod: Metadata): boolean;
}

/** The fault of a key that the mesh reads only as a label, or only as an annotation, and that the pod has as the other. */
export function wrongField(pod: Metadata, wanted: 'labels' | 'annotations', isSetting: (key: string) => boolean): SettingFault[] {
  const [found, right] = wanted === 'labels' ? ['an annotation', 'a label'] : ['a label', 'an annotation'];
  return Object.keys(pod[wanted === 'labels' ? 'annotations' : 'labels'] ?? {})
    .filter((key) => isSetting(key) && pod[wanted]?.[key] === undefined)
    .map((key) => ({ problem: `The pod has ${key} as ${found}, where the mesh does not look for it.`, fix: `Make it ${right}.` }));
}
