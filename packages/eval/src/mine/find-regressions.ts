import { mapConcurrently } from '@refute/core';
import type { Clone } from '../clones/clone.js';
import { isChore, isFix } from './commit-kinds.js';
import { QuietCommits } from './quiet-commits.js';
import { type Commit, GIT_PROCESSES } from './read-history.js';
import { type Regression, regressionOf, traceFix } from './trace-fix.js';

/** Dates are in seconds, and sizes in source lines added and removed. All but `maxFixLines` bound the items. */
export interface Bounds {
  since?: number;
  until?: number;
  minLines: number;
  maxLines: number;
  maxFixLines: number;
  /** Of regressions. Those with the newest fixes are kept. */
  limit?: number;
}

/** Runs `work`, which reports each step that it has done, under a progress bar. */
export type WithProgress = <T>(
  label: string,
  total: number,
  work: (advance: (steps?: number) => void) => Promise<T>,
) => Promise<T>;

const MAX_FIX_FILES = 3;

function isWithin({ time, size, subject }: Commit, bounds: Bounds): boolean {
  const { since = 0, until = Infinity, minLines, maxLines } = bounds;
  return time >= since && time <= until && size >= minLines && size <= maxLines && !isChore(subject);
}

/** The commits that a small fix had to mend, each once, and where to get controls for them. */
export async function findRegressions(
  clone: Clone,
  commits: readonly Commit[],
  bounds: Bounds,
  withProgress: WithProgress,
): Promise<{ regressions: Regression[]; quiet: QuietCommits }> {
  const { maxFixLines, limit = Infinity } = bounds;
  const candidates = new Map(commits.filter((each) => isWithin(each, bounds)).map((each) => [each.id, each]));
  const fixes = commits.filter(({ subject }) => isFix(subject));
  const smallFixes = fixes.filter(({ size, files }) => size <= maxFixLines && files.length <= MAX_FIX_FILES);
  const mended = new Set<string>();
  const found = new Set<string>();

  // Fixes start in order, so those that are passed over at the limit are older than all that were traced.
  const traced = await withProgress('Tracing fixes', smallFixes.length, (advance) =>
    mapConcurrently(smallFixes, GIT_PROCESSES, async (fix) => {
      if (found.size >= limit) return [];
      const origins = await traceFix(clone, fix);
      advance();
      for (const { commit, isOlder } of origins) if (!isOlder) mended.add(commit);
      const regression = regressionOf(fix, origins, candidates);
      if (regression) found.add(regression.commit.id);
      return regression ?? [];
    }),
  );
  const regressions = traced.flat().filter(({ commit }) => found.delete(commit.id));
  return {
    regressions: regressions.slice(0, limit),
    quiet: new QuietCommits(clone, commits, ({ id }) => candidates.has(id) && !mended.has(id)),
  };
}
