import { shutdownTimeline, startSequence } from './timeline';
import { printable } from '../findings/printable';
import { sum } from '../kubernetes/quantities';
import { Plan } from '../plan/plan';

/** The plan as text. */
export function explainPlan(plan: Plan): string {
  const { budget } = plan.shutdown;
  return layOut([heading(plan), modeLine(plan)], [
    ['Options', plan.sources.map(({ option, value, call }) => `${option}${value === undefined ? '' : ` is ${value}`}, from ${call}`)],
    ['Skipped', (plan.skipped ?? []).map(({ option, reason }) => `${option}, because ${reason}.`)],
    ['Start', startSequence(plan).map(({ container, until }, index) => `${index + 1}. ${container} ${until ?? 'starts'}`)],
    ['Completion', completion(plan)],
    [
      `Shutdown: grace period ${budget.gracePeriod} s = delay ${budget.delay} + app ${budget.shutdown} + sidecars ${sum(budget.sidecars)} + margin ${budget.margin}`,
      [
        ...shutdownTimeline(plan)
          .sort((a, b) => a.from - b.from)
          .map(({ container, activity, from, to, isMinimum }) => atSecond(from, `${container} ${activity}, until ${to} s at ${isMinimum ? 'least' : 'most'}`)),
        atSecond(budget.gracePeriod, 'whatever still runs is killed'),
      ],
    ],
    ['Limits', limits(plan)],
    ['Warnings', plan.problems.map(({ message, ruleId }) => `${message} [${ruleId}]`)],
  ]);
}

/** A section with no lines is left out. */
export function layOut(head: readonly string[], sections: readonly [title: string, lines: string[]][]): string {
  const body = sections.filter(([, lines]) => lines.length > 0).map(([title, lines]) => [title, ...lines.map((line) => `  ${printable(line)}`)].join('\n'));
  return [head.map(printable).join('\n'), ...body].join('\n\n') + '\n';
}

export function atSecond(second: number, text: string): string {
  return `${String(second).padStart(3)} s  ${text}`;
}

export function heading({ workload, cluster }: { workload: Pick<Plan['workload'], 'kind' | 'name'>; cluster: Plan['cluster'] }): string {
  return `${workload.kind} ${workload.name} on Kubernetes ${cluster.kubernetes}, ${cluster.outsideMesh ? 'outside' : 'with'} ${cluster.mesh}`;
}

function modeLine({ mode }: Plan): string {
  return `Mode: ${mode.native ? 'native' : 'legacy'}, because ${mode.reason}.`;
}

function completion(plan: Plan): string[] {
  const { workload, proxy } = plan;
  if (!workload.isJob) return [];
  const when = `Once every app container has ${workload.restartPolicy === 'OnFailure' ? 'succeeded' : 'ended'}`;
  const stops = plan.stops.map(({ name, quit }) => `${name} (${quit ? `${quit.method} ${quit.path} on port ${quit.port}` : 'SIGTERM'})`);
  const lines = [
    ...stops.length > 0 ? [`a watcher stops ${stops.join(', then ')}`] : [],
    ...proxy?.stoppedByMesh ? [`the mesh stops ${proxy.name}`] : [],
    ...hasNativeSidecar(plan) ? ['the kubelet stops the native sidecars'] : [],
  ];
  return [`${when}, ${lines.join('; ') || 'the pod is done'}.`];
}

function hasNativeSidecar({ proxy, start }: Plan): boolean {
  return proxy?.mode === 'native' || start.order.some(({ native }) => native);
}

function limits(plan: Plan): string[] {
  const { workload, proxy, start, shutdown: { budget, drain = 0 } } = plan;
  const legacyProxy = proxy?.mode === 'legacy' ? proxy : undefined;
  const hasLegacyGate = start.order.some(({ role, native, gated }) => role === 'sidecar' && !native && gated);
  const lines: string[] = [];
  if (legacyProxy && !legacyProxy.awaited) lines.push('This mesh cannot make the app wait, so the app may start before the proxy is ready.');
  if (!workload.isJob && (legacyProxy?.held || hasLegacyGate)) lines.push('If the proxy or a sidecar is not ready in time, the app starts anyway.');
  if (workload.isJob && hasNativeSidecar(plan)) lines.push('If a native sidecar never starts, the Job ends only at its activeDeadline.');
  if (legacyProxy?.drainIsMinimum) {
    lines.push('After its minimum drain, the proxy stops as soon as no connection is open. One idle connection keeps it until it is killed.');
  } else if (legacyProxy && drain < budget.delay + budget.shutdown) {
    lines.push('When the pod is deleted, the proxy may stop before the app has used all its time.');
  }
  return lines;
}
