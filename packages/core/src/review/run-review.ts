import type { LLMClient, Speaker } from '../llm/client.js';
import type { DiffFile } from '../targets/diff/diff-file.js';
import { assignIds } from './assign-ids.js';
import { carryFindings } from './carry-findings.js';
import { conclude } from './conclude.js';
import { withDismissal } from './dismissals.js';
import { examineCandidates } from './examine-candidates.js';
import { type Hunted, huntChange } from './hunt-change.js';
import { byRank, mergeRepeats, mergeTwins } from './merge-twins.js';
import { planReview } from './plan-review.js';
import { REFUTER_BRIEF } from './prompts.js';
import { awaitsProof, proveFindings } from './prove-findings.js';
import {
  announce,
  type Candidate,
  closingTarget,
  openContext,
  type ReviewContext,
} from './review-context.js';
import type { ReviewOptions } from './review-options.js';
import type { ReviewFinding, ReviewReport } from './review-report.js';
import { reviewEntry } from './review-view.js';

function chooseExaminer({ plan, options }: ReviewContext, hunted: readonly Hunted[]): Speaker {
  const failing = new Set(hunted.filter(({ record }) => record.error).map(({ record }) => record.model));
  const models = plan.seats.map(({ model }) => model);
  const model = options.examiner ?? models.find((each) => !failing.has(each)) ?? models[0] ?? '';
  return { target: closingTarget(plan), role: 'examiner', model };
}

/** Twins become one finding, with its id, marked if the team has dismissed it. */
function settle(
  { run, options }: ReviewContext,
  candidates: readonly Candidate[],
  dormant: readonly Candidate[],
): ReviewFinding[] {
  const { dismissals = [], memory } = options;
  const known = new Set(memory?.findings.map(({ id }) => id));
  const named = assignIds(mergeTwins(candidates), dismissals);
  const taken = new Set(named.map(({ finding }) => finding.id));
  const untouched = dormant
    .filter(({ key }) => !taken.has(key))
    .map(({ key, finding }) => ({ keys: [key], finding }));
  return [...named, ...untouched].map(({ keys, finding: unmarked }) => {
    const finding = withDismissal({ ...unmarked, new: !known.has(unmarked.id) }, dismissals);
    run.emit({ type: 'finding', keys, finding });
    return finding;
  });
}

const awaitingBatch = (candidate: Candidate): Candidate => ({
  ...candidate,
  finding: { ...candidate.finding, unexamined: true },
});

/**
 * Reviews a change: refuters hunt, code checks their quotes, and an examiner rules. With a sandbox, what would block is run.
 * A failed call is part of the report; only wrong options and a diff that cannot be read reject.
 */
export async function runReview(
  client: LLMClient,
  diff: string | DiffFile[],
  options: ReviewOptions = {},
): Promise<ReviewReport> {
  const context = openContext(client, await planReview(diff, options), options);
  const { run, plan } = context;
  const target = closingTarget(plan);
  // An examination of half the objections would be paid for again when the rest of a batch comes in.
  const awaitsBatch = (): boolean => run.summary.stopped?.code === 'pending';

  return run.conduct<ReviewReport>('review', target + 1, async () => {
    const { open, settled, dismissed } = await carryFindings(context);
    for (const candidate of open) announce(context, candidate);
    const hunted = await huntChange(context, REFUTER_BRIEF);
    const candidates = mergeRepeats([...open, ...hunted.flatMap((each) => each.candidates)]);

    const examiner = chooseExaminer(context, hunted);
    run.emit({ type: 'target-start', target, title: 'Examination', seats: [examiner] });
    const ruled = awaitsBatch()
      ? candidates.map(awaitingBatch)
      : await examineCandidates(context, examiner, candidates);
    const unproved = settle(context, [...ruled, ...settled], dismissed);
    const findings = run.summary.stopped ? unproved : await proveFindings(context, unproved, examiner);

    const wasAsked = candidates.length > 0 || unproved.some((finding) => awaitsProof(finding, options));
    const model = wasAsked ? examiner.model : null;
    const report = conclude(context, { hunted, findings: findings.sort(byRank), examiner: model });
    run.emit({ type: 'target-end', target, entry: reviewEntry(report), result: report });
    return report;
  });
}

/** Whether `runReview` would ask a model, so that a caller need not connect one for nothing. */
export async function reviewNeedsModel(
  diff: string | DiffFile[],
  options: ReviewOptions = {},
): Promise<boolean> {
  const plan = await planReview(diff, options);
  if (closingTarget(plan) > 0) return true;
  const evidence = { workspace: options.workspace, changes: plan.wholeChange };
  const { open, settled } = await carryFindings({ plan, options, evidence });
  return open.length > 0 || settled.some(({ finding }) => awaitsProof(finding, options));
}
