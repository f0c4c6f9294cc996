import { sum } from './summaries.js';

/** A mean with its 95% interval, which one value alone does not have. */
export interface Mean {
  value: number;
  low: number | null;
  high: number | null;
  sum: number;
  total: number;
}

/** Student's t at 97.5%, for 1 to 4 degrees of freedom. */
const SMALL_T = [12.706, 4.303, 3.182, 2.776];

/** Past the table, the first terms of the expansion in 1/n are within 0.01. */
const studentT = (freedom: number): number =>
  SMALL_T[freedom - 1] ?? 1.96 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;

/** With Student's interval. There is at least one value. */
export function meanOf(values: readonly number[]): Mean {
  const total = values.length;
  const value = sum(values) / total;
  const variance = sum(values.map((each) => (each - value) ** 2)) / (total - 1);
  const half = studentT(total - 1) * Math.sqrt(variance / total);
  const interval = total > 1 ? { low: value - half, high: value + half } : { low: null, high: null };
  return { value, ...interval, sum: sum(values), total };
}
