import { ProxyInspection, SettingFault } from './inspection';
import { MinorRange } from '../kubernetes/features';
import { Metadata } from '../kubernetes/pod-types';
import { KubernetesVersion } from '../kubernetes/version';

/** An HTTP endpoint on the pod's loopback address. */
export interface Endpoint {
  readonly port: number;
  readonly path: string;
}

export interface QuitCall extends Endpoint {
  readonly method: 'GET' | 'POST';
}

export interface ProxyResources {
  readonly cpuRequestMillis?: number;
  readonly cpuLimitMillis?: number;
  readonly memoryRequestMebibytes?: number;
  readonly memoryLimitMebibytes?: number;
}

/** The user's `proxy` option as plain data, under the option's own names. */
export interface ProxySettings {
  /** In seconds. */
  readonly drainDuration?: number;
  readonly exitOnZeroConnections?: boolean;
  readonly excludeInboundPorts?: number[];
  readonly excludeOutboundPorts?: number[];
  readonly excludeOutboundCidrs?: string[];
  readonly resources?: ProxyResources;
}

/** What a pod's own metadata already asks of the proxy. */
export interface ProxyState {
  /** The mode that the pod is pinned to. */
  readonly native?: boolean;
  /** How long a legacy proxy keeps serving once the pod is deleted; the least it does with `exitOnZeroConnections`. */
  readonly drainSeconds?: number;
  readonly exitOnZeroConnections?: boolean;
  /** The name of a drain setting that the pod has, and that `exitOnZeroConnections` replaces. */
  readonly replacedDrain?: string;
}

/** What the plan asks of the proxy. */
export interface ProxyRequest {
  readonly native: boolean;
  readonly drainSeconds?: number;
  /** Whether the pod will call the quit endpoint. */
  readonly needsQuit: boolean;
  readonly settings: ProxySettings;
}

/** What a mesh that puts a proxy in the pod must tell us about it. */
export interface SidecarProxy {
  readonly containerName: string;
  readonly ready: Endpoint;
  /** Undefined where the control plane stops a finished Job's proxy. */
  readonly quit?: QuitCall;
  /** Whether a quit takes as long as the drain. */
  readonly quitWaitsOutDrain: boolean;
  /** Whether a pod can choose its mode. If not, the install decides. */
  readonly pinnable: boolean;
  /** The `proxy` settings that it has. */
  readonly settings: readonly (keyof ProxySettings)[];
  /** Whether a native proxy pays no heed to the drain settings. */
  readonly nativeIgnoresDrain: boolean;
  /** Advice, as the rest of a sentence: how to get a native proxy when the install gives a legacy one. */
  readonly howToGoNative: string;
  /** Advice, as the rest of a sentence: how an init container gets past a legacy proxy that has not started. */
  readonly howInitContainersConnect: string;
  readonly inspection: ProxyInspection;

  /** The mode of a pod that is not pinned. */
  isNativeByDefault(version: KubernetesVersion): boolean;
  read(pod: Metadata): ProxyState;
  /** A legacy proxy is also made to hold back the containers after it. */
  write(pod: Metadata, request: ProxyRequest): void;
  /** For a proxy that needs the ServiceAccount's token and brings no volume of its own for it. */
  useTokenVolume?(pod: Metadata, volume: string): void;
}

/** What a mesh must tell us. */
export interface MeshAdapter {
  /** For messages, with the version if there is one. */
  readonly name: string;
  readonly supportedKubernetes?: MinorRange;
  readonly neverInjectedNamespaces: readonly string[];
  readonly skipsHostNetwork: boolean;
  /** Undefined for a mesh with no proxy in the pod. */
  readonly proxy?: SidecarProxy;

  /** Whether the pod's own metadata opts in or out. */
  membership(pod: Metadata): boolean | undefined;
  /** Opts the pod in or out, replacing what it said before. */
  setMembership(pod: Metadata, inMesh: boolean): void;
  /** Lets clients outside the mesh reach these ports, while outbound traffic stays in it. */
  bypassInbound(pod: Metadata, ports: number[]): void;
  /** Whether the mesh reads this label or annotation on a pod, and not on the workload that makes the pod. */
  isPodSetting(key: string): boolean;
  /** The pod's settings that the mesh drops or refuses, besides those over which `membership` and `proxy.read` throw. */
  findFaults?(pod: Metadata): SettingFault[];
}
