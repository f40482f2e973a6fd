import assert from 'node:assert/strict';
import { ApiObject } from 'cdk8s';
import { Finding, LifecycleChecks } from '../../../src';
import * as api from '../../cluster/harness/api';
import { Scenario } from '../../cluster/harness/scenario';
import { Trial } from '../../cluster/harness/trial';
import { until } from '../../cluster/harness/wait';

export type IstioScenario = Scenario<IstioTrial>;

/** A trial whose pods Istio's own injector sees. `injection` has no effect on it. */
export class IstioTrial extends Trial {
  /** The API client takes a GatewayClass for an object of a namespace, so kubectl makes those. They go with the cluster. */
  public async deploy(objects: api.Manifest[] = this.chart.toJson()): Promise<void> {
    const items = objects.filter(({ kind }) => kind === 'GatewayClass');
    if (items.length > 0) {
      const { ok, stderr } = await api.execute('kubectl', ['create', '--validate=strict', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
      assert.ok(ok, stderr);
    }
    await super.deploy(objects.filter(object => !items.includes(object)));
  }

  /** Pod metadata that asks for a proxy in the trial's mode, as people write it without this library. */
  public plainMetadata(proxyConfig: object = {}, annotations: object = {}): api.Manifest {
    return {
      labels: { 'sidecar.istio.io/inject': 'true' },
      annotations: {
        'sidecar.istio.io/nativeSidecar': String(this.variant.mode === 'native'),
        'proxy.istio.io/config': JSON.stringify({ holdApplicationUntilProxyStarts: true, ...proxyConfig }),
        ...annotations,
      },
    };
  }

  /** A Service for the pods with these labels. `ports` is by name, which tells Istio the protocol. */
  public service(id: string, selector: object, ports: Record<string, number>): ApiObject {
    const spec = { selector, ports: Object.entries(ports).map(([name, port]) => ({ name, port })) };
    return new ApiObject(this.chart, id, { apiVersion: 'v1', kind: 'Service', spec });
  }

  /** Lets callers outside the mesh reach some ports of the pods with these labels. The rest stay STRICT. */
  public allowPlainText(matchLabels: object, ports: number[], mode = 'PERMISSIVE'): void {
    new ApiObject(this.chart, 'plain-text', {
      apiVersion: 'security.istio.io/v1',
      kind: 'PeerAuthentication',
      spec: { selector: { matchLabels }, portLevelMtls: Object.fromEntries(ports.map(port => [port, { mode }])) },
    });
  }

  public async clusterIp(service: { name: string }): Promise<string> {
    return (await api.get(`/api/v1/namespaces/${this.name}/services/${service.name}`)).spec.clusterIP;
  }

  public assertReported(ruleId: string, message = /./): Finding {
    const findings = LifecycleChecks.run(this.chart);
    const found = findings.find(finding => finding.ruleId === ruleId && message.test(finding.message));
    assert.ok(found, `no ${ruleId} in ${JSON.stringify(findings)}`);
    return found;
  }

  public assertNotReported(ruleId: string): void {
    assert.deepEqual(LifecycleChecks.run(this.chart).filter(finding => finding.ruleId === ruleId), []);
  }

  /** Neither mode may pass by being the other one, or by having no proxy. */
  public async assertMode(): Promise<void> {
    const [{ spec }] = await this.pods();
    const containers = this.variant.mode === 'native' ? spec.initContainers : spec.containers;
    assert.ok(containers.some(({ name }: api.Manifest) => name === 'istio-proxy'), `no ${this.variant.mode} proxy`);
  }

  protected async createNamespace(): Promise<void> {
    await super.createNamespace();
    // The proxy mounts it, and the kubelet is slow to try a failed mount again.
    await until("Istio's root certificate", () => api.get(`/api/v1/namespaces/${this.name}/configmaps/istio-ca-root-cert`).catch(() => undefined));
  }
}
