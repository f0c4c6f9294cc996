import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  parseMemory,
  parseReport,
  RefuteError,
  type ReviewMemory,
  type ReviewReport,
  rememberReview,
  renderJson,
  toRefuteError,
} from '@refute/core';
import { type Change, prepareFile, saveFile } from '@refute/providers';
import type { JobContext } from '../run/context.js';

/** Where refute keeps what it knows of a clone. Nothing in the git folder comes with a clone, so it can be trusted. */
export const stateFile = (gitDir: string, name: string): string => join(gitDir, 'refute', name);

const lastReviewFile = (gitDir: string): string => stateFile(gitDir, 'last-review.json');

/** Only a branch against a base is the same change the next time. A branch's name is no safe name for a file. */
function memoryFile({ gitDir, branch, base }: Change): string | undefined {
  if (!gitDir || base === undefined) return undefined;
  const digest = createHash('sha256')
    .update(JSON.stringify([branch, base]))
    .digest('hex');
  return stateFile(gitDir, `memory-${digest.slice(0, 16)}.json`);
}

export async function loadMemory(
  change: Change,
  { onNotice }: JobContext,
): Promise<ReviewMemory | undefined> {
  const file = memoryFile(change);
  if (!file || !existsSync(file)) return undefined;
  try {
    return parseMemory(await readFile(file, 'utf8'));
  } catch (error) {
    onNotice?.(
      `The memory of the last review is damaged or cannot be read, so this is a full review. (${toRefuteError(error).message})`,
    );
    return undefined;
  }
}

/** Keeps a report as the last review, and as its branch's memory. A git folder that is read-only costs only that. */
export function storeReview(report: ReviewReport, change: Change, { onNotice }: JobContext): void {
  if (!change.gitDir) return;
  // A batch's next round must ask what this one did, or its answers would not fit.
  const memory = report.stopped?.code === 'pending' ? undefined : memoryFile(change);
  try {
    saveFile(prepareFile(lastReviewFile(change.gitDir)), renderJson(report));
    if (memory) saveFile(memory, renderJson(rememberReview(report)));
  } catch (error) {
    onNotice?.(`This review will not be remembered. ${toRefuteError(error).message}`);
  }
}

export async function loadLastReview(gitDir: string): Promise<ReviewReport> {
  const file = lastReviewFile(gitDir);
  if (!existsSync(file))
    throw new RefuteError('input', 'There has been no review here yet. Run "refute review" first.');
  try {
    const report = parseReport(await readFile(file, 'utf8'));
    if (report.command === 'review' && !('estimate' in report)) return report;
    throw new Error('It is no review.');
  } catch (cause) {
    throw new RefuteError('input', `The last review, in ${file}, is damaged. Run "refute review" again.`, {
      cause,
    });
  }
}
