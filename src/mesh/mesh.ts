import { MeshAdapter } from './adapter';
import { custom, CustomMeshDefinition } from './custom';
import { istio, IstioOptions } from './istio';
import { ISTIO_AMBIENT } from './istio-ambient';
import { kuma, KumaOptions } from './kuma';
import { linkerd, LinkerdOptions } from './linkerd';
import { NO_MESH } from './none';

/** The service mesh that a cluster runs. */
export class Mesh {
  /** No service mesh. */
  public static none(): Mesh {
    return new Mesh(() => NO_MESH, ['none']);
  }

  /** Istio, with a proxy in each pod. */
  public static istio(options: IstioOptions): Mesh {
    return new Mesh(() => istio(options), ['istio', options]);
  }

  /** Istio in ambient mode. No proxy is in the pod, so nothing waits for one and Jobs need no wrapper. */
  public static istioAmbient(): Mesh {
    return new Mesh(() => ISTIO_AMBIENT, ['istioAmbient']);
  }

  /** Linkerd, in a stable, enterprise or edge release. */
  public static linkerd(options: LinkerdOptions): Mesh {
    return new Mesh(() => linkerd(options), ['linkerd', options]);
  }

  /** Kuma. From 2.11 the namespace must also have the label `kuma.io/sidecar-injection`, with either value. */
  public static kuma(options: KumaOptions): Mesh {
    return new Mesh(() => kuma(options), ['kuma', options]);
  }

  /** Any other mesh. */
  public static custom(definition: CustomMeshDefinition): Mesh {
    return new Mesh(() => custom(definition), ['custom', definition]);
  }

  /**
   * Reads the options. That waits for synth, when an error can name a construct.
   *
   * @internal
   */
  public readonly _createAdapter: () => MeshAdapter;

  /**
   * Deeply equal for two meshes that were described alike.
   *
   * @internal
   */
  public readonly _identity: unknown;

  private constructor(createAdapter: () => MeshAdapter, identity: unknown) {
    this._createAdapter = createAdapter;
    this._identity = identity;
  }
}
