import { RefuteError } from '../errors.js';
import type { Lens } from '../lenses.js';
import { requireCount } from '../run/run.js';
import { FINDING_SEVERITIES } from '../run/statements.js';
import type { DiffFile, OmittedFile } from '../targets/diff/diff-file.js';
import { parseDiff } from '../targets/diff/parse-diff.js';
import { planDiff } from '../targets/plan-diff.js';
import type { Target } from '../targets/target.js';
import { digest } from './digest.js';
import type { ChangeOutline } from './present-change.js';
import { OBJECTION_RULES, REFUTER_BRIEF } from './prompts.js';
import { dealLenses, REVIEW_LENSES } from './review-lenses.js';
import type { ReviewOptions } from './review-options.js';
import type { ReviewedFile } from './review-report.js';

const DEFAULT_REFUTERS = 2;
/** The rest of the context is for what a refuter looks up. */
const CONTEXT_SHARE_OF_DIFF = 0.5;

export interface RefuterSeat {
  name: string;
  model: string;
  lenses: readonly Lens[];
}

/** What a review will do, decided before any call. */
export interface ReviewPlan extends ChangeOutline {
  seats: RefuterSeat[];
  /** All that the change holds, for checking citations. */
  wholeChange: DiffFile[];
  /** What refuters are sent: all that is reviewable, less what was read last time. */
  parts: Target[];
  /** What did not fit in the parts. */
  tooLarge: OmittedFile[];
  /** `read` is `earlier` or `no`. */
  files: ReviewedFile[];
  summary?: { text: string; name: string };
  /** Whether one more refuter checks the summary. */
  checksSummary: boolean;
  settings: string;
  /** Whether anything differs from the last review, or there was none. */
  hasChanged: boolean;
  isEmpty: boolean;
}

function seatRefuters(options: ReviewOptions): RefuterSeat[] {
  const { lenses = REVIEW_LENSES, refuters = DEFAULT_REFUTERS, maxTurns = 1, failOn = 'major' } = options;
  requireCount('number of turns', maxTurns);
  if (!FINDING_SEVERITIES.includes(failOn))
    throw new RefuteError('input', `The severity to fail on is one of ${FINDING_SEVERITIES.join(', ')}.`);
  const models = options.models?.length ? options.models : [options.model ?? ''];
  return dealLenses(lenses, refuters).map((hand, index) => ({
    name: `refuter ${index + 1}`,
    model: models[index % models.length] ?? '',
    lenses: hand,
  }));
}

/** A file may have several sections in one diff. Line numbers are left out, since a rebase moves them. */
async function digestFiles(changes: readonly DiffFile[]): Promise<Array<Omit<ReviewedFile, 'read'>>> {
  const byPath = new Map<string, DiffFile[]>();
  for (const file of changes) byPath.set(file.path, [...(byPath.get(file.path) ?? []), file]);
  return Promise.all(
    [...byPath].map(async ([path, sections]) => ({
      path,
      added: sections.reduce((sum, { added }) => sum + added, 0),
      removed: sections.reduce((sum, { removed }) => sum + removed, 0),
      digest: await digest(
        sections.map(({ status, oldPath, notes, hunks }) => [
          status,
          oldPath,
          notes,
          hunks.map(({ body }) => body),
        ]),
      ),
    })),
  );
}

export async function planReview(diff: string | DiffFile[], options: ReviewOptions): Promise<ReviewPlan> {
  const { exclude, maxBytes, maxParts, contextTokens, memory, rules = [], examiner, maxTurns } = options;
  const seats = seatRefuters(options);
  const given = typeof diff !== 'string' ? diff : diff.trim() ? parseDiff(diff) : [];
  const { targets, omitted } = planDiff(given, { exclude, maxBytes: Number.POSITIVE_INFINITY });
  const reviewable = targets[0]?.changes ?? [];
  const text = options.summary?.text.trim() && options.summary.text;
  const summary = text ? { text, name: options.summary?.name ?? 'summary' } : undefined;
  const sawRepository = options.workspace !== undefined;
  const prompts = [REFUTER_BRIEF, OBJECTION_RULES];
  const settings = await digest([prompts, seats, examiner, maxTurns, summary?.text, rules, sawRepository]);

  const earlier = new Map(memory?.settings === settings ? memory.files.map((file) => [file.path, file]) : []);
  const files = (await digestFiles(reviewable)).map((file): ReviewedFile => {
    const last = earlier.get(file.path);
    return { ...file, read: last?.digest === file.digest && last.read !== 'no' ? 'earlier' : 'no' };
  });
  const unread = new Set(files.filter(({ read }) => read === 'no').map(({ path }) => path));
  const packed = planDiff(
    given.filter(({ path }) => unread.has(path)),
    { exclude, maxBytes, maxParts, contextTokens: contextTokens && contextTokens * CONTEXT_SHARE_OF_DIFF },
  );
  const isEmpty = given.length === 0;
  const hasChanged = memory?.settings !== settings || unread.size > 0 || earlier.size !== files.length;
  return {
    seats,
    reviewable,
    omitted,
    wholeChange: targets[0]?.wholeChange ?? [],
    parts: packed.targets,
    tooLarge: packed.omitted.filter(({ reason }) => reason === 'size'),
    files,
    summary,
    // "Done" with nothing changed is the very claim to check.
    checksSummary: summary !== undefined && (isEmpty || (hasChanged && reviewable.length > 0)),
    settings,
    hasChanged,
    isEmpty,
  };
}
