import type { ExamItem } from '../evidence/examine.js';
import type { DiffFile } from '../targets/diff/diff-file.js';
import { formatLocation } from '../targets/target.js';
import { presentChange, presentSummary } from './present-change.js';
import { SUMMARY_SEVERITY } from './prompts.js';
import type { Candidate, ReviewContext } from './review-context.js';
import type { ReviewFinding } from './review-report.js';

/** The examiner is shown the cited files' hunks first, and others while there is room. It can look up the rest. */
const CITED_DIFF_BYTES = 40_000;
const OTHER_DIFF_BYTES = 12_000;

export const citedLine = ({ excerpt, location, quoteIn }: ReviewFinding): string | undefined =>
  quoteIn ? undefined : excerpt.find(({ kind, line }) => kind !== 'removed' && line === location.line)?.text;

/** A finding as the examiner and the writer of a probe read it. */
export function findingAsItem(id: string, finding: ReviewFinding, carried?: Candidate['carried']): ExamItem {
  const { title, explanation, trigger, severity, location, quote, quoteIn } = finding;
  const where = { removed: `code removed from ${location.file}`, summary: 'the summary' };
  const lines = [
    title,
    explanation,
    trigger && `Trigger: ${trigger}`,
    `Severity: ${severity}`,
    `Cites ${quoteIn ? where[quoteIn] : formatLocation(location)}: ${quote}`,
    carried &&
      `From the last review.${carried === 'quote-gone' ? ' The line that it cites has changed since.' : ''}`,
  ];
  const text = lines.filter(Boolean).join('\n');
  return quoteIn === 'summary' ? { id, text } : { id, text, location, quote };
}

/** The hunks that bear on some findings, the nearest first, as far as they fit. */
function hunksFor({ plan, options }: ReviewContext, findings: readonly ReviewFinding[]): DiffFile[] {
  const limit = Math.min(
    CITED_DIFF_BYTES,
    options.maxBytes ?? CITED_DIFF_BYTES,
    options.contextTokens ?? CITED_DIFF_BYTES,
  );
  const isResent = new Set(plan.parts.flatMap(({ files = [] }) => files.map(({ path }) => path)));
  const ranked = plan.reviewable
    .flatMap(({ path, hunks }) => {
      const lines = findings.flatMap(({ location }) => (location.file === path ? [location.line ?? 0] : []));
      if (lines.length === 0 && !isResent.has(path)) return [];
      return hunks.map((hunk) => ({
        hunk,
        distance: Math.min(...lines.map((line) => Math.abs(line - hunk.newStart))),
      }));
    })
    .sort((a, b) => a.distance - b.distance || 0);
  let bytes = 0;
  const chosen = new Set<DiffFile['hunks'][number]>();
  for (const { hunk, distance } of ranked) {
    if (bytes + hunk.body.length > (Number.isFinite(distance) ? limit : Math.min(limit, OTHER_DIFF_BYTES)))
      continue;
    bytes += hunk.body.length;
    chosen.add(hunk);
  }
  return plan.reviewable.flatMap((file) => {
    const hunks = file.hunks.filter((hunk) => chosen.has(hunk));
    if (hunks.length === file.hunks.length) return hunks.length > 0 ? [file] : [];
    return hunks.length > 0 ? [{ ...file, hunks, added: 0, removed: 0 }] : [];
  });
}

/** What is shown ahead of some findings: the change around them, and the summary only if one is about it. */
export function subjectFor(context: ReviewContext, findings: readonly ReviewFinding[]): string {
  const { plan, options } = context;
  const change = presentChange(hunksFor(context, findings), plan, options.rules);
  const isAboutSummary = findings.some(({ refuters }) => refuters.includes('summary'));
  return plan.summary && isAboutSummary
    ? `${change}\n\n${presentSummary(plan.summary)}\n${SUMMARY_SEVERITY}`
    : change;
}
