import type { Outcome } from '@refute/core';
import type { Label } from '../items/item.js';
import { type Rate, rate } from './intervals.js';

export interface Decided {
  label: Label;
  outcome: Outcome;
}

export const isRight = ({ label, outcome }: Decided): boolean =>
  outcome === (label === 'flawed' ? 'refuted' : 'survived');

const isRefuted = ({ outcome }: Decided): boolean => outcome === 'refuted';

/** Each measure is the share of the items that it `covers` which `count`. An inconclusive item stays in the total. */
const MEASURES = {
  recall: { covers: ({ label }: Decided) => label === 'flawed', counts: isRefuted },
  falseAlarm: { covers: ({ label }: Decided) => label === 'sound', counts: isRefuted },
  accuracy: { covers: () => true, counts: isRight },
};

export type Measure = keyof typeof MEASURES;
export type Scores = Record<Measure, Rate> & { inconclusive: number };

export function byMeasure<T>(compute: (measure: Measure) => T): Record<Measure, T> {
  return { recall: compute('recall'), falseAlarm: compute('falseAlarm'), accuracy: compute('accuracy') };
}

/** For each item that a measure covers, whether it counts. */
export function marks(items: readonly Decided[], measure: Measure): boolean[] {
  return items.filter(MEASURES[measure].covers).map(MEASURES[measure].counts);
}

export function scoreItems(items: readonly Decided[]): Scores {
  return {
    ...byMeasure((measure) => {
      const covered = marks(items, measure);
      return rate(covered.filter(Boolean).length, covered.length);
    }),
    inconclusive: items.filter(({ outcome }) => outcome === 'inconclusive').length,
  };
}
