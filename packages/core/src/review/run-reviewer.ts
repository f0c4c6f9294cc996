import type { LLMClient } from '../llm/client.js';
import type { DiffFile } from '../targets/diff/diff-file.js';
import { assignIds } from './assign-ids.js';
import { conclude } from './conclude.js';
import { huntChange } from './hunt-change.js';
import { mergeRepeats, mergeTwins } from './merge-twins.js';
import { planReview } from './plan-review.js';
import { closingTarget, openContext } from './review-context.js';
import type { ReviewOptions } from './review-options.js';
import type { ReviewReport } from './review-report.js';

export interface ReviewerOptions
  extends Omit<ReviewOptions, 'summary' | 'memory' | 'dismissals' | 'sandbox'> {
  /** Its brief, in place of a refuter's. The rules for look-ups and for the reply follow it. */
  instructions: string;
}

/** One reviewer with no lens and no examiner, as a baseline to measure `runReview` against. Its own order is kept. */
export async function runReviewer(
  client: LLMClient,
  diff: string | DiffFile[],
  options: ReviewerOptions,
): Promise<ReviewReport> {
  const planned = await planReview(diff, options);
  const seats = [{ name: 'reviewer', model: planned.seats[0]?.model ?? '', lenses: [] }];
  const context = openContext(client, { ...planned, seats }, options);
  return context.run.conduct<ReviewReport>('review', closingTarget(planned), async () => {
    const hunted = await huntChange(context, options.instructions);
    const candidates = mergeRepeats(hunted.flatMap((each) => each.candidates));
    const named = new Map(
      assignIds(mergeTwins(candidates), []).map(({ keys, finding }) => [keys[0], finding]),
    );
    const findings = candidates.flatMap(({ key }) => named.get(key) ?? []);
    return conclude(context, { hunted, findings, examiner: null });
  });
}
