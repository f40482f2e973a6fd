import { heading } from './explain';
import { shutdownTimeline, startSequence } from './timeline';
import { printable } from '../findings/printable';
import { Plan } from '../plan/plan';

/** The plan as a Mermaid Gantt chart. Start-up has an order but no known times, so it is a row of text at second 0. */
export function diagramPlan(plan: Plan): string {
  const { gracePeriod } = plan.shutdown.budget;
  const lines = [
    `title ${heading(plan)}`,
    // Whole seconds, read and shown as a Unix time.
    'dateFormat X',
    'axisFormat %s s',
    'todayMarker off',
    'section start',
    `${plan.mode.native ? 'native' : 'legacy'} mode, because ${plain(plan.mode.reason)} :milestone, 0, 0s`,
    `order is ${startSequence(plan).map(({ container }) => container).join(' → ')} :milestone, 0, 0s`,
    'section stop',
  ];
  const spans = shutdownTimeline(plan);
  spans.forEach(({ container, activity, from, to }, index) => {
    const start = spans[index - 1]?.container === container ? `after s${index - 1}` : from;
    // The brackets keep a container named like a keyword, such as `title`, from being read as one.
    lines.push(`[${container}] ${activity} ${from}-${to} s :${activity === 'shuts down' ? '' : 'active, '}s${index}, ${start}, ${to - from}s`);
  });
  lines.push(`grace period ${gracePeriod} s, then SIGKILL :crit, 0, ${gracePeriod}s`);
  return ['gantt', ...lines.map((line) => `  ${printable(line)}`)].join('\n') + '\n';
}

/** A colon ends a task's name, and `#` and `;` end the line. */
function plain(text: string): string {
  return text.replace(/[:#;]/g, ' ');
}
