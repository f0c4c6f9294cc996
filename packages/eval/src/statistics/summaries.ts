export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number | null =>
  values.length > 0 ? sum(values) / values.length : null;

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1));
}

/** Every two values, once, the earlier first. */
export const everyPair = <T>(values: readonly T[]): Array<[T, T]> =>
  values.flatMap((first, index) => values.slice(index + 1).map((second): [T, T] => [first, second]));
