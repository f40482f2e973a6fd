/** Where an RBAC rule of an ingress controller holds. */
export enum ControllerRuleScope {
  /** In the namespaces that the controller watches, which by default are all. */
  WATCHED_NAMESPACES = 'WATCHED_NAMESPACES',
  /** In the controller's own namespace, as for leader election. */
  OWN_NAMESPACE = 'OWN_NAMESPACE',
  /** In the whole cluster. Resources that have no namespace need this. */
  CLUSTER = 'CLUSTER',
}

/** Something that an ingress controller may do through the API server. */
export interface ControllerRule {
  /**
   * The API group, as in `networking.k8s.io`.
   *
   * @default - the core group
   */
  readonly apiGroup?: string;

  /** Resources in the plural, as in `ingresses` or `ingresses/status`. */
  readonly resources: string[];

  /**
   * What the controller may do with them.
   *
   * @default - get, list and watch
   */
  readonly verbs?: string[];

  /**
   * The objects that the rule is limited to.
   *
   * @default - all
   */
  readonly resourceNames?: string[];

  /**
   * Where the rule holds.
   *
   * @default ControllerRuleScope.WATCHED_NAMESPACES
   */
  readonly scope?: ControllerRuleScope;
}
