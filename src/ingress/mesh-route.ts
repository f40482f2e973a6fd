import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { HOST, MeshRouting } from './definition';
import { InputError } from '../kubernetes/input-error';
import { Json, valueAt } from '../kubernetes/json';
import { originalJson, Transformer, transformerAt } from '../synth/intercept';
import { atPath, validateAtSynth } from '../synth/reporting';

export interface MeshRoute {
  readonly routing: MeshRouting;
  readonly className: string;
  readonly service: IConstruct;
  readonly ingress: IConstruct;
}

/** Annotates a backend's Service and Ingress in their final JSON, so it does not matter what made them. */
export function addMeshRoute(controller: IConstruct, route: MeshRoute): void {
  validateAtSynth(controller, () => checkRoute(route));
  const service = objectOf(route.service, 'Service');
  const ingress = objectOf(route.ingress, 'Ingress');
  if (!service || !ingress) return;
  for (const [object, annotations] of [[service, route.routing.service], [ingress, route.routing.ingress]] as const) {
    transformerAt(object, ['metadata'], () => new Annotator(object)).wanted.push(() =>
      Object.entries(annotations).map(([key, value]) => [key, value.includes(HOST) ? value.split(HOST).join(hostOf(service)) : value]));
  }
}

class Annotator implements Transformer {
  public readonly _path = ['metadata'];
  public readonly wanted: (() => [key: string, value: string][])[] = [];

  constructor(private readonly object: ApiObject) {}

  public _transform(metadata: Json): Json {
    return atPath(this.object.node.path, () => {
      const annotations = { ...metadata.annotations as Json | undefined };
      for (const [key, value] of this.wanted.flatMap((produce) => produce())) {
        // A chart may have left "true" unquoted.
        const found = String(annotations[key] ?? value);
        if (found !== value) {
          throw new InputError(
            `The annotation ${key} is "${found}", but routeThroughMesh() needs "${value}".`,
            'Remove the annotation, or give this backend an object of its own.',
          );
        }
        annotations[key] = value;
      }
      return Object.keys(annotations).length > 0 ? { ...metadata, annotations } : metadata;
    });
  }
}

function objectOf(construct: IConstruct | undefined, kind: string): ApiObject | undefined {
  if (!construct) return undefined;
  if (!ApiObject.isApiObject(construct)) return objectOf(construct.node.defaultChild, kind);
  return construct.kind === kind ? construct : undefined;
}

function hostOf(service: ApiObject): string {
  const { name, namespace } = originalJson(service).metadata as Json;
  if (!namespace) throw new InputError(`The Service "${name}" has no namespace, so its DNS name is unknown.`, 'Set a namespace on its chart or in its metadata.');
  return `${name}.${namespace}.svc`;
}

function checkRoute({ routing, className, ...route }: MeshRoute): void {
  if (Object.keys({ ...routing.service, ...routing.ingress }).length === 0) {
    throw new InputError(
      'routeThroughMesh() was called, but the controller has no annotations for it.',
      'Pass meshServiceAnnotations or meshIngressAnnotations to IngressController.custom().',
    );
  }
  const service = jsonOf(route.service, 'Service');
  const ingress = jsonOf(route.ingress, 'Ingress');
  const name = valueAt(service, ['metadata', 'name']);
  const hasNoAddress = valueAt(service, ['spec', 'clusterIP']) === 'None' || valueAt(service, ['spec', 'type']) === 'ExternalName';
  if (routing.needsClusterIp && hasNoAddress) {
    throw new InputError(`The Service "${name}" has no cluster IP for the controller to send to.`, 'Route to a Service that is neither headless nor ExternalName.');
  }
  const ingressClass = valueAt(ingress, ['spec', 'ingressClassName']) ?? valueAt(ingress, ['metadata', 'annotations', 'kubernetes.io/ingress.class']);
  if ((ingressClass ?? className) !== className) {
    throw new InputError(`The Ingress ${route.ingress.node.path} is of class "${ingressClass}", which this controller does not serve.`, `Set its class to "${className}".`);
  }
  if (!backendsOf(ingress).some((backend) => valueAt(backend, ['service', 'name']) === name)) {
    throw new InputError(`The Ingress ${route.ingress.node.path} has no rule for the Service "${name}".`, 'Pass the Ingress that routes to it.');
  }
}

function jsonOf(construct: IConstruct, kind: string): Json {
  const object = objectOf(construct, kind);
  if (object) return originalJson(object);
  throw new InputError(
    `routeThroughMesh() was given ${construct?.node.path} as its ${kind}, which it is not.`,
    'Pass the Service and then the Ingress. For Helm or Include, pick them from its apiObjects.',
  );
}

function backendsOf(ingress: Json): Json[] {
  const listAt = (json: Json, path: string[]): Json[] => valueAt(json, path) as Json[] | undefined ?? [];
  const paths = listAt(ingress, ['spec', 'rules']).flatMap((rule) => listAt(rule, ['http', 'paths']));
  return [valueAt(ingress, ['spec', 'defaultBackend']), ...paths.map(({ backend }) => backend)].filter(Boolean) as Json[];
}
