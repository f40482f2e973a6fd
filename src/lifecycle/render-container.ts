import { App, Chart } from 'cdk8s';
import { ContainerProps, Pod } from 'cdk8s-plus-27';
import { IConstruct } from 'constructs';
import { checkSidecarProps } from './newer-props';
import { smallResources } from './small-resources';
import { Container, Volume } from '../kubernetes/pod-types';
import { readPodTemplate } from '../kubernetes/read-pod';

/** Has cdk8s-plus render a sidecar's props, in a pod that is never written, with the resolvers of the user's app. */
export function renderContainer(props: ContainerProps, scope: IConstruct): { container: Container; volumes?: Volume[] } {
  checkSidecarProps(scope, props);
  const chart = new Chart(new App({ resolvers: App.of(scope).resolvers }), 'sidecar');
  // The mode decides a sidecar's restartPolicy, and cdk8s-plus-34 refuses one on an ordinary container.
  const own = { ...props, resources: props.resources ?? smallResources(), restartPolicy: undefined };
  new Pod(chart, 'pod', { containers: [own] });
  const { containers: [container], volumes } = readPodTemplate(chart.toJson()[0], []).pod.spec;
  // cdk8s-plus derives one from portNumber that tries every 10 s. Ours prefers the readiness probe and tries each second.
  if (!props.startup) delete container.startupProbe;
  return { container, volumes };
}
