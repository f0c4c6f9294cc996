import { fstatSync, type Stats, statSync } from 'node:fs';

/** A regular file's identity. `-` is standard input, which a shell may have opened on a file. */
function identify(path: string): string | undefined {
  let stats: Stats;
  try {
    stats = path === '-' ? fstatSync(0) : statSync(path);
  } catch {
    return undefined;
  }
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** How many of `paths` lead to the regular file `file`, by any name or link. */
export function countSameFile(file: string, paths: string[]): number {
  const wanted = identify(file);
  return wanted ? paths.filter((path) => identify(path) === wanted).length : 0;
}
