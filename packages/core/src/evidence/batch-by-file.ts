import type { Pointer } from './excerpt.js';

/** More than this in one conversation, and models begin to skip items. */
const BATCH_SIZE = 8;

/** Splits a long list for `examine`. Items in one file stay together where they fit, so its code is sent once. */
export function batchByFile<I extends Pointer>(items: readonly I[], size: number = BATCH_SIZE): I[][] {
  const byFile = new Map<string | undefined, I[]>();
  for (const item of items) {
    const group = byFile.get(item.location?.file) ?? [];
    byFile.set(item.location?.file, group);
    group.push(item);
  }
  const batches: I[][] = [];
  for (const group of byFile.values()) {
    for (let start = 0; start < group.length; start += size) {
      const slice = group.slice(start, start + size);
      const last = batches.at(-1);
      if (last && last.length + slice.length <= size) last.push(...slice);
      else batches.push(slice);
    }
  }
  return batches;
}
