import { lstatSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';

/** Whether `path` is `folder` or lies in it. Both are absolute. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** What a tree has at a relative path, with no link followed: `blocked` if a link or a file is on the way. */
export function entryAt(tree: string, path: string): Stats | 'absent' | 'blocked' {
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
