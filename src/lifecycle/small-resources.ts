import { Size } from 'cdk8s';
import { ContainerResources, Cpu } from 'cdk8s-plus-27';

/** For sidecars and agents, which run beside everything else. cdk8s-plus would request a whole CPU for each. */
export function smallResources(): ContainerResources {
  return {
    cpu: { request: Cpu.millis(50) },
    memory: { request: Size.mebibytes(64), limit: Size.mebibytes(512) },
  };
}
