/** An estimate with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Rate extends Estimate {
  count: number;
  total: number;
}

/** How two yes-or-no answers fall on the same items. */
export interface PairedCounts {
  both: number;
  firstOnly: number;
  secondOnly: number;
  neither: number;
}

const Z = 1.959963984540054;

/** A proportion with Wilson's score interval. With no items it is 0, and the interval allows anything. */
export function rate(count: number, total: number): Rate {
  const value = total > 0 ? count / total : 0;
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2);
  const half = (Z * Math.sqrt(count * (1 - value) + Z ** 2 / 4)) / (total + Z ** 2);
  return {
    value,
    low: count === 0 ? 0 : centre - half,
    high: count === total ? 1 : centre + half,
    count,
    total,
  };
}

export function countPairs(pairs: ReadonlyArray<readonly [boolean, boolean]>): PairedCounts {
  const cell = (first: boolean, second: boolean): number =>
    pairs.filter((pair) => pair[0] === first && pair[1] === second).length;
  return {
    both: cell(true, true),
    firstOnly: cell(true, false),
    secondOnly: cell(false, true),
    neither: cell(false, false),
  };
}

/** The phi coefficient, or null when one of the answers never varies. `shrink` is a continuity correction. */
export function correlation(
  { both, firstOnly, secondOnly, neither }: PairedCounts,
  shrink = 0,
): number | null {
  const margins = (both + firstOnly) * (secondOnly + neither) * (both + secondOnly) * (firstOnly + neither);
  const excess = both * neither - firstOnly * secondOnly;
  return margins > 0 ? (excess > 0 ? Math.max(0, excess - shrink) : excess) / Math.sqrt(margins) : null;
}

/** The first rate less the second, with Newcombe's square-and-add interval for paired data. */
export function pairedDifference(counts: PairedCounts): Estimate {
  const { both, firstOnly, secondOnly, neither } = counts;
  const total = both + firstOnly + secondOnly + neither;
  const first = rate(both + firstOnly, total);
  const second = rate(both + secondOnly, total);
  const phi = correlation(counts, total / 2) ?? 0;
  const margin = (a: number, b: number): number => Math.sqrt(a ** 2 + b ** 2 - 2 * phi * a * b);
  const value = first.value - second.value;
  return {
    value,
    low: value - margin(first.value - first.low, second.high - second.value),
    high: value + margin(first.high - first.value, second.value - second.low),
  };
}
