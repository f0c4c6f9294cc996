import { type LLMClient, type ReviewOptions, type ReviewReport, runReview, runReviewer } from '@refute/core';
import { type JobContext, type PlannedReview, planReview, type Settings, withProofs } from '@refute/jobs';
import type { Clone } from '../clones/clone.js';
import type { CommitItem } from '../items/commit-items.js';
import { AGENT_INSTRUCTIONS } from './agent-prompt.js';
import type { HistoryArm } from './history-format.js';

/** What every commit of a run is reviewed with. */
export interface ReviewSetup {
  clones: ReadonlyMap<string, Clone>;
  settings: Settings;
  context: JobContext;
}

/** A commit as `refute review COMMIT` would plan it: its diff and its own tree, and nothing else of the item. */
export function planCommit(
  { repo, commit }: Pick<CommitItem, 'repo' | 'commit'>,
  { clones, settings, context }: ReviewSetup,
): Promise<PlannedReview> {
  return planReview({ change: { revision: commit } }, { ...settings, repo: clones.get(repo)?.dir }, context);
}

export function runHistoryArm(
  arm: HistoryArm,
  client: LLMClient,
  { change, settings, options: planned }: PlannedReview,
  given: ReviewOptions,
  context: JobContext,
): Promise<ReviewReport> {
  const options = { ...planned, ...given };
  if (arm === 'agent')
    return runReviewer(client, change.files, { ...options, models: [], instructions: AGENT_INSTRUCTIONS });
  return withProofs(change, { ...settings, prove: arm === 'proved' }, context, (sandbox) =>
    runReview(client, change.files, { ...options, sandbox }),
  );
}
