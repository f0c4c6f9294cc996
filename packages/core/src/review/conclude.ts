import { isUnread } from '../targets/diff/diff-file.js';
import { withDismissal } from './dismissals.js';
import type { Hunted } from './hunt-change.js';
import { byRank } from './merge-twins.js';
import type { ReviewContext } from './review-context.js';
import type { Dismissal } from './review-options.js';
import {
  failsReview,
  findingStands,
  type ReviewedFile,
  type ReviewFinding,
  type ReviewReport,
} from './review-report.js';

function outcomeOf(report: Omit<ReviewReport, 'outcome'>): ReviewReport['outcome'] {
  const { findings, failOn, refuters, unheard, omitted, files, stopped } = report;
  // Half of a batch decides nothing, and whoever waits for the rest must be able to tell.
  if (stopped?.code === 'pending') return 'inconclusive';
  if (findings.some((finding) => failsReview(finding, failOn))) return 'refuted';
  const hasGap = refuters.some(({ error }) => error !== null) || unheard.length > 0 || omitted.some(isUnread);
  if (hasGap || stopped) return 'inconclusive';
  return files.length === 0 && !findings.some(findingStands) ? 'skipped' : 'survived';
}

/** The report with exactly these dismissals, ranked and judged again. */
export function applyDismissals(report: ReviewReport, dismissals: readonly Dismissal[]): ReviewReport {
  const marked = {
    ...report,
    findings: report.findings.map((finding) => withDismissal(finding, dismissals)).sort(byRank),
  };
  return { ...marked, outcome: outcomeOf(marked) };
}

function markRead({ plan }: ReviewContext, hunted: readonly Hunted[]): ReviewedFile[] {
  const gaps = hunted.filter(({ record, unheard }) => record.error !== null || unheard.length > 0);
  const missed = gaps.flatMap(({ record }) => plan.parts[record.part - 1]?.files ?? plan.files);
  const unread = new Set([...missed, ...plan.tooLarge].map(({ path }) => path));
  return plan.files.map((file) => {
    if (unread.has(file.path)) return { ...file, read: 'no' };
    return file.read === 'no' ? { ...file, read: 'now' } : file;
  });
}

function notesOf({ plan, options }: ReviewContext): string[] {
  const isForgotten = options.memory && options.memory.settings !== plan.settings && plan.files.length > 0;
  return [
    !options.workspace && !plan.isEmpty && 'With no repository, this review saw the diff alone.',
    isForgotten && 'The last review had other settings, so this is a full review.',
  ].filter((note) => typeof note === 'string');
}

export function conclude(
  context: ReviewContext,
  {
    hunted,
    findings,
    examiner,
  }: { hunted: readonly Hunted[]; findings: ReviewFinding[]; examiner: string | null },
): ReviewReport {
  const { run, plan, options } = context;
  const facts = {
    title: options.title ?? '',
    failOn: options.failOn ?? 'major',
    findings,
    unheard: hunted.flatMap(({ unheard }) => unheard),
    omitted: [...plan.omitted, ...plan.tooLarge],
    files: markRead(context, hunted),
    refuters: hunted.map(({ record }) => record),
    examiner,
    sawRepository: options.workspace !== undefined,
    remembered: options.memory !== undefined,
    settings: plan.settings,
    notes: notesOf(context),
    ...run.summary,
  };
  const kind = { schemaVersion: 1, command: 'review' } as const;
  return { ...kind, outcome: outcomeOf({ ...kind, ...facts }), ...facts };
}
