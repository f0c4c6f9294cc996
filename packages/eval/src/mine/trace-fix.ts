import { hunkLines, parseDiff } from '@refute/core';
import type { Clone } from '../clones/clone.js';
import { blame, type Origin } from './blame.js';
import { SOURCE_PATHS } from './commit-kinds.js';
import type { Commit } from './read-history.js';

/** Blaming further back is slow, and a line that lasted so long was seldom wrong when it was written. */
const MAX_BUG_AGE = 365 * 24 * 3600;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|-- )/;

const isCode = (text: string): boolean => /\w/.test(text) && !COMMENT.test(text);

/** Where each line of code that a fix changes or removes came from. A fix that only adds lines has none. */
export async function traceFix(clone: Clone, fix: Commit): Promise<Origin[]> {
  const args = ['diff-tree', '-r', '-p', '-M', '-w', '-U0', '--no-commit-id', fix.id];
  const diff = await clone.git([...args, '--', ...SOURCE_PATHS]);
  const origins: Origin[] = [];
  for (const { path, oldPath = path, hunks } of diff.includes('\n@@ ') ? parseDiff(diff) : []) {
    const mended = hunks.flatMap(hunkLines).filter(({ kind, text }) => kind === 'removed' && isCode(text));
    if (mended.length === 0) continue;
    const ranges = mended.map(({ line }) => `-L${line},${line}`);
    const since = `--max-age=${Math.max(0, fix.time - MAX_BUG_AGE)}`;
    const blamed = await blame(clone, oldPath, [...ranges, since, `${fix.id}^`]);
    if (blamed.size < mended.length) return [];
    origins.push(...blamed.values());
  }
  return origins;
}

export interface Regression {
  commit: Commit;
  fix: Commit;
  file: string;
  /** Of `file` at `commit`. */
  lines: number[];
}

/** The regression, if one of these commits brought in all the mended lines. Its file is the one with the most. */
export function regressionOf(
  fix: Commit,
  origins: readonly Origin[],
  candidates: ReadonlyMap<string, Commit>,
): Regression | undefined {
  const commit = candidates.get(origins[0]?.commit ?? '');
  if (!commit || origins.some((origin) => origin.isOlder || origin.commit !== commit.id)) return undefined;
  const linesIn = (file: string): number[] =>
    origins.filter((origin) => origin.file === file).map(({ line }) => line);
  const [file = ''] = origins.map(({ file }) => file).sort((a, b) => linesIn(b).length - linesIn(a).length);
  return { commit, fix, file, lines: linesIn(file).sort((a, b) => a - b) };
}
