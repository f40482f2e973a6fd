import { ApiObject, ApiObjectMetadata } from 'cdk8s';
import { Construct } from 'constructs';
import { ControllerRule, ControllerRuleScope } from './rule';
import { dropNamespace } from '../workloads/read-access';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

export interface AccessProps {
  /** With a name that is unique in the cluster, and the ServiceAccount's namespace. */
  readonly metadata: ApiObjectMetadata;
  readonly accountName: string;
  readonly rules: ControllerRule[];
  /** Empty for all namespaces. */
  readonly watchedNamespaces: string[];
}

/** The roles and bindings that give a ServiceAccount each rule in no more namespaces than it needs. */
export class Access extends Construct {
  constructor(scope: Construct, id: string, private readonly props: AccessProps) {
    super(scope, id);
    const { metadata: { namespace: own = '' }, watchedNamespaces: watched } = props;
    const { CLUSTER, OWN_NAMESPACE, WATCHED_NAMESPACES } = ControllerRuleScope;
    const ifLimited = watched.length > 0 ? [WATCHED_NAMESPACES] : [];
    this.grant(undefined, watched.length > 0 ? [CLUSTER] : [CLUSTER, WATCHED_NAMESPACES]);
    for (const namespace of new Set([own, ...watched])) this.grant(namespace, namespace === own ? [OWN_NAMESPACE, ...ifLimited] : ifLimited);
  }

  private grant(namespace: string | undefined, scopes: ControllerRuleScope[]): void {
    const { metadata, accountName } = this.props;
    const rules = this.props.rules
      .filter(({ scope = ControllerRuleScope.WATCHED_NAMESPACES }) => scopes.includes(scope))
      .map(({ apiGroup = '', resources, resourceNames, verbs = ['get', 'list', 'watch'] }) => ({ apiGroups: [apiGroup], resources, resourceNames, verbs }));
    if (rules.length === 0) return;

    const kind = namespace === undefined ? 'ClusterRole' : 'Role';
    const common = { apiVersion: `${RBAC_GROUP}/v1`, metadata: { ...metadata, namespace } };
    const suffix = namespace === undefined ? '' : `:${namespace}`;
    const role = new ApiObject(this, `${kind}${suffix}`, { ...common, kind, rules });
    const binding = new ApiObject(this, `${kind}Binding${suffix}`, {
      ...common,
      kind: `${kind}Binding`,
      roleRef: { apiGroup: RBAC_GROUP, kind, name: metadata.name },
      subjects: [{ kind: 'ServiceAccount', name: accountName, namespace: metadata.namespace }],
    });
    if (namespace === undefined) [role, binding].forEach(dropNamespace);
  }
}
