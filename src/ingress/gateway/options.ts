import { IConstruct } from 'constructs';

/** A port and host name on which a Gateway takes requests. */
export interface GatewayListener {
  /**
   * The port of the controller's Service that clients call. Kong and Traefik have 80 for HTTP and 443 for HTTPS.
   *
   * Traefik knows a listener by its container port, so its Gateway shows 8000 and 8443.
   */
  readonly port: number;

  /**
   * The host that the listener serves, as in `shop.example.com` or `*.example.com`.
   *
   * @default - any host
   */
  readonly hostname?: string;

  /**
   * The Secret that holds the certificate, in the controller's namespace. With it the listener serves HTTPS.
   *
   * @default - none, so the listener serves HTTP
   */
  readonly tlsSecretName?: string;

  /**
   * The listener's name, by which a route's `sectionName` picks it.
   *
   * @default - `http` or `https`, then the port unless it is 80 or 443, then the host name, as in `https-shop.example.com`
   */
  readonly name?: string;
}

/** The Gateway of an `IngressControllerWithMesh`. */
export interface GatewayApiOptions {
  /**
   * The Gateway's listeners.
   *
   * @default - HTTP on port 80, for any host
   */
  readonly listeners?: GatewayListener[];

  /**
   * The namespaces whose routes may attach, besides the controller's own. `*` stands for all that the controller watches.
   *
   * @default - only the controller's own
   */
  readonly routeNamespaces?: string[];
}

/** Options for `IngressControllerWithMesh.addHttpRoute()`. */
export interface HttpRouteOptions {
  /** The backend's Service, from any version of cdk8s-plus or as an `ApiObject`. */
  readonly service: IConstruct;

  /**
   * The port of that Service.
   *
   * @default - its only port
   */
  readonly port?: number;

  /**
   * The hosts that the route serves, as in `shop.example.com` or `*.example.com`.
   *
   * @default - all that the Gateway's listeners serve
   */
  readonly hostnames?: string[];

  /**
   * The path prefix that the route serves. The backend gets the whole path.
   *
   * @default "/"
   */
  readonly path?: string;
}
