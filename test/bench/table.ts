export interface Row {
  readonly work: string;
  readonly against: string;
  readonly unit: 'ms' | 'MiB';
  readonly ours: number;
  readonly theirs: number;
  /** The greatest ratio that is allowed. A row without one is there for scale. */
  readonly limit?: number;
  /** How the limit reads, where it is more than a ratio. */
  readonly limitText?: string;
}

export const HEADER = '| Work | Median | Against | Median | Ratio | Limit | Met |\n|---|--:|---|--:|--:|---|---|';

export function isMet({ ours, theirs, limit = Infinity }: Row): boolean {
  return ours / theirs <= limit;
}

export function format(row: Row): string {
  const { work, against, unit, ours, theirs, limit, limitText = limit } = row;
  const figure = (value: number): string => `${Math.round(value).toLocaleString('en-US')} ${unit}`;
  const verdict = limit === undefined ? ['none', ''] : [limitText, isMet(row) ? 'yes' : '**no**'];
  return `| ${[work, figure(ours), against, figure(theirs), (ours / theirs).toFixed(2), ...verdict].join(' | ')} |`;
}
