import { lstatSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';

/** Whether `path` is `folder` or lies in it. Both are absolute. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

type Entry = Stats | 'absent' | 'blocked';

/** What layers have at a relative path, with no link followed: `blocked` if a link or a file is on the way. */
export const entryAt = (layers: readonly string[], path: string): Entry =>
  layers.map((layer) => entryIn(layer, path)).find((entry) => entry !== 'absent') ?? 'absent';

function entryIn(tree: string, path: string): Entry {
  let place = tree;
  let stats = lstatSync(tree);
  for (const name of path.split(/[\\/]/)) {
    if (!stats.isDirectory()) return 'blocked';
    place = join(place, name);
    const next = lstatSync(place, { throwIfNoEntry: false });
    if (!next) return 'absent';
    stats = next;
  }
  return stats;
}
