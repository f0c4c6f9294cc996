import { RefuteError } from '@refute/core';

/** One arm of one run. */
export interface Column {
  /** The arm, after its run's folder when there are several runs. */
  name: string;
  run: string;
  arm: string;
}

export const nameColumn = (run: string, arm: string, runs: number): Column => ({
  name: runs > 1 ? `${run}: ${arm}` : arm,
  run,
  arm,
});

/** Each column after its baselines: the earlier arms of its run, and the same arm of the first run that has it. */
export function pairColumns<C extends Column>(columns: readonly C[]): Array<[C, C]> {
  return columns.flatMap((column, index) => {
    const earlier = columns.slice(0, index);
    const sameRun = earlier.filter(({ run }) => run === column.run);
    const baselines = [...sameRun, ...earlier.filter(({ arm }) => arm === column.arm).slice(0, 1)];
    return (baselines.length > 0 ? baselines : earlier.slice(0, 1)).map((baseline): [C, C] => [
      baseline,
      column,
    ]);
  });
}

/** The first run's items that every run has, going by `keyOf`. There is at least one. */
export function sharedItems<T>(runs: ReadonlyArray<readonly T[]>, keyOf: (item: T) => string): T[] {
  const others = runs.slice(1).map((items) => new Set(items.map(keyOf)));
  const shared = runs[0]?.filter((item) => others.every((keys) => keys.has(keyOf(item)))) ?? [];
  if (shared.length > 0) return shared;
  throw new RefuteError('input', 'These runs have no finished item in common. Report each by itself.');
}
