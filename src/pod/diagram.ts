import { heading } from './explain';
import { Plan } from './plan';
import { shutdownTimeline, startSequence } from './timeline';

/** The plan as a Mermaid Gantt chart. Start-up has an order but no known times, so it is a row of text at second 0. */
export function diagramPlan(plan: Plan): string {
  const { gracePeriod } = plan.shutdown.budget;
  const lines = [
    // Room for container names.
    '%%{init: {"gantt": {"leftPadding": 140}}}%%',
    `title ${heading(plan)}`,
    // Whole seconds, read and shown as a Unix time.
    'dateFormat X',
    'axisFormat %s s',
    'todayMarker off',
    'section before deletion',
    `${plan.mode.native ? 'native' : 'legacy'} mode, because ${label(plan.mode.reason)} :milestone, 0, 0s`,
    `start order is ${startSequence(plan).map(({ container }) => container).join(' → ')} :milestone, 0, 0s`,
  ];
  const spans = shutdownTimeline(plan);
  spans.forEach(({ container, activity, from, to }, index) => {
    const first = spans[index - 1]?.container !== container;
    if (first) lines.push(`section ${container}`);
    lines.push(`${activity} ${from}-${to} s :${activity === 'shuts down' ? '' : 'active, '}s${index}, ${first ? from : `after s${index - 1}`}, ${to - from}s`);
  });
  lines.push('section kubelet', `grace period ${gracePeriod} s, then SIGKILL :crit, 0, ${gracePeriod}s`);
  return ['gantt', ...lines.map((line) => `  ${line}`)].join('\n') + '\n';
}

/** A colon ends a task's name, and `#` and `;` end the line. */
function label(text: string): string {
  return text.replace(/[:#;]/g, ' ');
}
