import { join } from 'node:path';
import { App, Chart, Duration, Include } from 'cdk8s';
import { ClusterTarget, LifecycleChecks, Mesh, PodLifecycle, Severity } from 'cdk8s-lifecycle';

const CLUSTERS = {
  'on-premises': new ClusterTarget({ kubernetesVersion: '1.28', mesh: Mesh.istio({ version: '1.22' }) }),
  'cloud': new ClusterTarget({ kubernetesVersion: '1.33', mesh: Mesh.istio({ version: '1.28' }) }),
  'edge': new ClusterTarget({ kubernetesVersion: '1.32', mesh: Mesh.linkerd({ version: '2.18' }) }),
};

/** One set of manifests and one policy, for three clusters. */
export function fleet(app: App): void {
  for (const [name, target] of Object.entries(CLUSTERS)) {
    const chart = new Chart(app, name, { namespace: 'shop' });
    target.attachTo(chart);
    new Include(chart, 'Shop', { url: join(__dirname, 'manifests.yaml') });
  }

  PodLifecycle.applyDefaults(app, {
    // The platform labels the namespaces for injection.
    injectedByDefault: true,
    shutdownTimeout: Duration.seconds(20),
    // In place of the grace period of 5 s that the manifests have.
    overrideExisting: true,
    entrypoints: { 'example/migrate': ['/migrate'] },
  });

  // A load balancer takes longer to let go of this one.
  PodLifecycle.apply(app, { selector: { name: 'web' }, preStopDelay: Duration.seconds(20) });

  // These take no requests, and need time to finish a report.
  PodLifecycle.apply(app, { selector: { labels: { tier: 'batch' } }, preStopDelay: Duration.seconds(0), shutdownTimeout: Duration.minutes(2) });

  new LifecycleChecks(app, 'Checks', { injectedByDefault: true, failOn: Severity.WARNING });
}
