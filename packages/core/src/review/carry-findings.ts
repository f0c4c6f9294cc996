import { findDismissal } from './dismissals.js';
import { placeInCode, placeInSummary } from './place-quote.js';
import type { Candidate, ReviewContext } from './review-context.js';
import type { ReviewFinding } from './review-report.js';

/** The last review's findings, each at the line where it now is. */
export interface Carried {
  /** For the examiner. */
  open: Candidate[];
  /** Those that need no ruling: nothing has changed, or what they were about is gone. */
  settled: Candidate[];
  dismissed: Candidate[];
}

type Surroundings = Pick<ReviewContext, 'plan' | 'options' | 'evidence'>;

/** Whether the change now deletes a file, or no longer adds it. */
async function hasLeft(file: string, { plan, evidence }: Omit<Surroundings, 'options'>): Promise<boolean> {
  const section = plan.wholeChange.find(({ path }) => path === file);
  if (section) return section.status === 'deleted';
  if (plan.omitted.some(({ path }) => path === file)) return false;
  return (await evidence.workspace?.read(file).catch(() => undefined)) === undefined;
}

async function relocate(last: ReviewFinding, { plan, evidence }: Surroundings): Promise<Candidate> {
  const { location, quote, quoteIn } = last;
  const file = plan.wholeChange.find(
    ({ status, oldPath }) => status === 'renamed' && oldPath === location.file,
  )?.path;
  const placement =
    quoteIn === 'summary'
      ? plan.summary && (await placeInSummary(quote, plan.summary))
      : await placeInCode({ ...location, file: file ?? location.file, quote }, evidence);
  const finding = { ...last, new: false };
  if (!placement || placement.quoteIn !== quoteIn) {
    const isFileGone = quoteIn === undefined && (await hasLeft(file ?? location.file, { plan, evidence }));
    return { key: last.id, finding, carried: 'quote-gone', isFileGone };
  }
  return { key: last.id, finding: { ...finding, ...placement, id: last.id }, carried: 'in-place' };
}

/** Why a finding is over, where the examiner could cite nothing to say so. */
function whyMoot({ finding, carried }: Candidate, { plan }: Surroundings): string | undefined {
  if (finding.quoteIn === 'summary' && plan.summary)
    return carried === 'quote-gone' ? 'The summary no longer says it.' : undefined;
  if (plan.isEmpty) return 'The change is now empty.';
  return finding.quoteIn === 'summary' ? 'There is no summary now.' : undefined;
}

export async function carryFindings(surroundings: Surroundings): Promise<Carried> {
  const { plan, options } = surroundings;
  const carried: Carried = { open: [], settled: [], dismissed: [] };
  for (const last of options.memory?.findings ?? []) {
    const candidate = await relocate(last, surroundings);
    const { finding } = candidate;
    const moot = whyMoot(candidate, surroundings);
    if (findDismissal(finding, options.dismissals ?? [])) {
      if (!moot && candidate.carried === 'in-place') carried.dismissed.push(candidate);
    } else if (moot) {
      const { proof, unexamined, evidence, ...rest } = finding;
      carried.settled.push({ ...candidate, finding: { ...rest, status: 'fixed', rationale: moot } });
    } else if (plan.hasChanged || finding.unexamined) {
      carried.open.push(candidate);
    } else carried.settled.push(candidate);
  }
  return carried;
}
