import { fingerprint } from '../fingerprint.js';
import type { Labelled } from './item.js';

/** Related items, together, in the order of their first appearance. */
export function groupRelated<T extends Labelled>(items: readonly T[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const stem = item.id.split('#')[0] || item.id;
    const group = groups.get(stem) ?? [];
    groups.set(stem, group);
    group.push(item);
  }
  return groups;
}

/** The groups in a seeded order that does not depend on the order of the file. */
export function shuffleGroups<T extends Labelled>(items: readonly T[], seed: number): T[][] {
  return [...groupRelated(items)]
    .map(([stem, group]) => ({ rank: fingerprint([seed, stem]), group }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ group }) => group);
}

/** Whole groups, as many as fit the limit and at least one. A higher limit gives the same items first. */
export function sampleItems<T extends Labelled>(items: readonly T[], seed: number, limit?: number): T[] {
  let size = 0;
  return shuffleGroups(items, seed)
    .filter((group, index) => {
      size += group.length;
      return index === 0 || size <= (limit ?? size);
    })
    .flat();
}

const FOLDS = 5;

/** For cross-validation: each item is held out once, together with its relatives. */
export function splitFolds<T extends Labelled>(
  items: readonly T[],
  seed = 1,
): Array<{ training: T[]; heldOut: T[] }> {
  const groups = shuffleGroups(items, seed);
  return Array.from({ length: FOLDS }, (_, fold) => ({
    training: groups.filter((_, index) => index % FOLDS !== fold).flat(),
    heldOut: groups.filter((_, index) => index % FOLDS === fold).flat(),
  }));
}
