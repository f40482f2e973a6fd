import { Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { UPSTREAM } from '../harness/services';
import { IMAGES } from '../rig/images';

/** Steps of the test app, which `stand-ins/app/main.go` lists. Each needs the network. */
export const CALL = `call=${UPSTREAM}`;
export const NEED = `need=${UPSTREAM}`;

/** The test app as cdk8s-plus props. Its journal entries carry the container's name. */
export function container(name: string, steps: string[], props: Partial<kplus.ContainerProps> = {}): kplus.ContainerProps {
  return {
    name,
    image: IMAGES.app,
    imagePullPolicy: kplus.ImagePullPolicy.NEVER,
    command: ['/app', name, ...steps],
    resources: { cpu: { request: kplus.Cpu.millis(20) }, memory: { request: Size.mebibytes(16), limit: Size.mebibytes(64) } },
    // The restricted level asks for ALL, which the enum of cdk8s-plus-27 lacks.
    securityContext: { user: 10001, group: 10001, capabilities: { drop: ['ALL' as kplus.Capability] } },
    ...props,
  };
}

/** The test app as plain Kubernetes JSON. */
export function rawContainer(name: string, steps: string[], fields: object = {}): Record<string, any> {
  return {
    name,
    image: IMAGES.app,
    command: ['/app', name, ...steps],
    resources: { requests: { cpu: '20m', memory: '16Mi' }, limits: { memory: '64Mi' } },
    securityContext: {
      runAsUser: 10001,
      runAsGroup: 10001,
      runAsNonRoot: true,
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
      seccompProfile: { type: 'RuntimeDefault' },
    },
    ...fields,
  };
}
