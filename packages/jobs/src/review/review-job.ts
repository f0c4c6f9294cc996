import {
  type DryRunReport,
  dryRun,
  planDiff,
  type ReviewReport,
  reviewNeedsModel,
  runReview,
  type Sandbox,
} from '@refute/core';
import { namedModels, resolveModels } from '@refute/providers';
import { defineJob, type Job } from '../run/context.js';
import { withProofs } from '../run/proofs.js';
import { likelyModels, runOnModels } from '../run/run-on-models.js';
import { storeReview } from './memory-store.js';
import { type PlannedReview, planReview, type ReviewInput } from './plan-review.js';

/** Runs what `planReview` gave, with the settings that it gave. */
export const plannedReviewJob: Job<PlannedReview, ReviewReport | DryRunReport> = defineJob(
  async ({ change, options: planned, isStored }, settings, context) => {
    const { files } = change;
    if (settings.dryRun)
      return dryRun(
        'review',
        { ...planDiff(files, planned), models: likelyModels(settings, context) },
        (client) => runReview(client, files, planned),
      );

    const review = async (sandbox?: Sandbox): Promise<ReviewReport> => {
      // With nothing to ask, no key is needed and no model is loaded.
      const needsModel = await reviewNeedsModel(files, { ...planned, sandbox });
      const models = needsModel ? resolveModels(namedModels(settings), context.env) : [];
      const examiners =
        needsModel && settings.examiner ? resolveModels([settings.examiner], context.env) : [];
      const seats = needsModel && { models, examiner: examiners[0] };
      return runOnModels([...models, ...examiners], settings, context, ({ client, contextTokens, options }) =>
        runReview(client, files, { ...planned, ...options, ...seats, contextTokens, sandbox }),
      );
    };
    const report = await withProofs(change.workspace && change, settings, context, review);
    if (isStored) storeReview(report, change, context);
    return report;
  },
);

/** Finds every bug in a change, and says each once. */
export const reviewJob: Job<ReviewInput, ReviewReport | DryRunReport> = async (input, settings, context) => {
  const planned = await planReview(input, settings, context);
  return plannedReviewJob(planned, planned.settings, context);
};
