import type { Evidence } from '../evidence/citation.js';
import type { LLMClient } from '../llm/client.js';
import { Run } from '../run/run.js';
import type { ReviewPlan } from './plan-review.js';
import type { ReviewOptions } from './review-options.js';
import type { ReviewFinding } from './review-report.js';
import { Spending } from './spending.js';

/** What the steps of one review share. */
export interface ReviewContext {
  run: Run;
  plan: ReviewPlan;
  options: ReviewOptions;
  evidence: Evidence;
  spending: Spending;
}

/** An objection on its way to being a finding. Until then, its `finding.id` is only that of its line. */
export interface Candidate {
  /** Its id before the examiner. */
  key: string;
  finding: ReviewFinding;
  /** Set for a finding of the last review: whether its quote is still there. */
  carried?: 'in-place' | 'quote-gone';
  /** Set when its file is gone too, which leaves the examiner nothing to cite. */
  isFileGone?: boolean;
  sameAs?: string;
  /** The keys of those with the same place and title, which it stands for. */
  repeats?: string[];
}

export function openContext(client: LLMClient, plan: ReviewPlan, options: ReviewOptions): ReviewContext {
  const spending = new Spending(options);
  const evidence = { workspace: options.workspace, changes: plan.wholeChange };
  return { run: new Run(spending.wrap(client), options), plan, options, evidence, spending };
}

/** The target after the parts, which holds the examination and the proofs. */
export const closingTarget = ({ parts, checksSummary }: ReviewPlan): number =>
  Math.max(parts.length, checksSummary ? 1 : 0);

export function announce({ run }: ReviewContext, { key, finding, carried }: Candidate): void {
  const { title, severity, location, refuters } = finding;
  run.emit({
    type: 'objection',
    key,
    title,
    severity,
    location,
    refuters,
    ...(carried && { carried: true }),
  });
}
