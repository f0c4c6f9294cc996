import type { Block } from '@refute/core';
import type { Estimate, Rate } from '../statistics/intervals.js';
import type { Scores } from '../statistics/scores.js';

export const NONE = 'n/a';

/** Halves go away from 0, even those that a subtraction left a hair short. */
const points = (share: number): number => Math.sign(share) * Math.round(Math.abs(share) * 100 + 1e-9);
const signed = (share: number): string => `${points(share) > 0 ? '+' : ''}${points(share)}`;

/** Such as `8/23 35% (19–55)`. */
export function formatRate({ count, total, value, low, high }: Rate): string {
  return total === 0 ? NONE : `${count}/${total} ${points(value)}% (${points(low)}–${points(high)})`;
}

/** Such as `+12 (-3 to +25)`, in percentage points. */
export function formatDifference(difference: Estimate | null): string {
  return difference
    ? `${signed(difference.value)} (${signed(difference.low)} to ${signed(difference.high)})`
    : NONE;
}

export function formatNumber(value: number | null, digits = 0): string {
  return (
    value?.toLocaleString('en-US', {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      signDisplay: 'negative',
    }) ?? NONE
  );
}

export function scoresTable(subject: string, rows: Array<[string, Scores]>): Block {
  return {
    kind: 'table',
    header: [subject, 'recall', 'false alarms', 'accuracy', 'inconclusive'],
    rows: rows.map(([name, { recall, falseAlarm, accuracy, inconclusive }]) => [
      name,
      ...[recall, falseAlarm, accuracy].map(formatRate),
      String(inconclusive),
    ]),
  };
}
