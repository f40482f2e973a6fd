import { ApiObject, ApiObjectMetadata } from 'cdk8s';
import { Construct } from 'constructs';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

export interface Grant {
  /** Of both the role and its binding. Without a namespace they are cluster-wide. */
  readonly metadata: ApiObjectMetadata;
  /** RBAC policy rules, or a `Lazy` that produces them. */
  readonly rules: object;
  readonly account: { readonly name: string; readonly namespace?: string };
}

/** Adds a role with these rules, and binds a ServiceAccount to it. */
export function addGrant(scope: Construct, { metadata, rules, account }: Grant): void {
  const isClusterWide = metadata.namespace === undefined;
  const kind = isClusterWide ? 'ClusterRole' : 'Role';
  const suffix = isClusterWide ? '' : `:${metadata.namespace}`;
  const common = { apiVersion: `${RBAC_GROUP}/v1`, metadata };
  const role = new ApiObject(scope, `${kind}${suffix}`, { ...common, kind, rules });
  const binding = new ApiObject(scope, `${kind}Binding${suffix}`, {
    ...common,
    kind: `${kind}Binding`,
    roleRef: { apiGroup: RBAC_GROUP, kind, name: metadata.name },
    subjects: [{ kind: 'ServiceAccount', ...account }],
  });
  if (isClusterWide) [role, binding].forEach(dropNamespace);
}

/** cdk8s gives every object the chart's namespace, cluster-wide ones too. */
export function dropNamespace(object: ApiObject): void {
  Object.assign(object.metadata, { namespace: undefined });
}
