import { RefuteError } from '../errors.js';
import { batchByFile } from '../evidence/batch-by-file.js';
import { type ExamItem, type Examination, type Examined, examine } from '../evidence/examine.js';
import { type DiffFile, isUnread } from '../targets/diff/diff-file.js';
import { planDiff } from '../targets/plan-diff.js';
import { formatLocation, type Target } from '../targets/target.js';
import { count, oneLine } from '../text.js';
import type { JudgedFinding } from './adversarialize-report.js';
import { attack, presentWork } from './attack.js';
import { type Context, note, say, speakerOf } from './context.js';

const BRIEF = `You are a neutral judge. Each item is an adversary's finding against a worker's result, and may be false. Check it against the code. Uphold it only if it is correct and fixing it serves the task. Overrule it if it is wrong, a matter of taste, or beyond the task. If you cannot tell, it is unresolved. Uphold an item about the task itself if the user really has to settle it.`;
const RULINGS = { upheld: 'accepted', overruled: 'rejected', unresolved: 'unresolved' } as const;

export function findingAsItem({ id, location, problem, fix }: JudgedFinding): ExamItem {
  const lines = [
    problem,
    location && `Location: ${formatLocation(location)}`,
    fix && `Suggested fix: ${fix}`,
  ];
  return { id, text: lines.filter(Boolean).join('\n'), location: location ?? undefined };
}

/** The judge's word on each item. */
export async function judge<I extends ExamItem>(
  context: Context,
  items: readonly I[],
  { brief, subject, changes }: Pick<Examination, 'brief' | 'subject'> & { changes?: DiffFile[] },
): Promise<Array<Examined<I>>> {
  const evidence = { workspace: context.worktree.workspace, changes };
  const examination: Examination = {
    speaker: speakerOf(context, 'judge'),
    brief,
    subject,
    evidence,
    // What a task leaves undone, or an answer gets wrong, has no code to cite.
    needsCitation: [],
    citationLast: true,
    onCap: () => note(context, 'The judge reached its cap of look-ups.'),
  };
  const results = await context.run.map(
    batchByFile(items),
    (batch) => examine(context.run, batch, examination),
    1,
  );
  return results.flatMap(({ examined }) => examined);
}

/** A judge that failed, or skipped an item, has not cleared it. */
export function requireHeard(examined: ReadonlyArray<Examined<ExamItem>>): void {
  const missed = examined.find(({ heard }) => !heard);
  if (missed) throw new RefuteError('reply', `No ruling on ${missed.item.id}. ${missed.ruling.rationale}`);
}

async function reviewPart(context: Context, part: Target | undefined, enter: Enter): Promise<void> {
  const { findings, questions } = context.report;
  enter('adversary');
  const items = (await attack(context, part)).map(({ aboutTask, ...fault }) => {
    const id = `F${findings.length + 1}`;
    const finding: JudgedFinding = { id, ...fault, ruling: 'unresolved', reason: '' };
    findings.push(finding);
    const item = findingAsItem(finding);
    return { ...item, text: `${aboutTask ? 'About the task itself: ' : ''}${item.text}`, finding, aboutTask };
  });
  const listed = items.map(({ id, finding }) => `${id} ${finding.problem}`).join('\n');
  say(context, 'adversary', { verdict: count(items.length, 'finding'), text: listed || 'No findings.' });
  if (items.length === 0) return;

  enter('judge');
  const subject = presentWork(context, part);
  const examined = await judge(context, items, { brief: BRIEF, subject, changes: part?.wholeChange });
  for (const { item, ruling } of examined) {
    const isQuestion = item.aboutTask && ruling.verdict !== 'overruled';
    item.finding.ruling = isQuestion ? 'question' : RULINGS[ruling.verdict];
    item.finding.reason = ruling.rationale;
    if (isQuestion) questions.push(item.finding.problem);
  }
  requireHeard(examined);
  say(context, 'judge', {
    verdict: `${items.filter(({ finding }) => finding.ruling === 'accepted').length} accepted`,
    text: items.map(({ id, finding }) => `${id} ${finding.ruling}: ${finding.reason}`).join('\n'),
  });
}

type Enter = (role: 'adversary' | 'judge') => void;

/** The adversary and then the judge, on each part of the worker's diff. `enter` hears whose turn it is. */
export async function review(context: Context, changes: DiffFile[], enter: Enter): Promise<void> {
  const contextTokens =
    context.contextTokens && Math.max(context.contextTokens - presentWork(context).length / 3, 1000);
  const { targets, omitted } = planDiff(changes, { contextTokens });
  context.report.omitted = omitted;
  const parts = changes.length === 0 ? [undefined] : targets;
  for (const part of parts) await reviewPart(context, part, enter);

  enter('adversary');
  if (omitted.some(({ reason }) => reason === 'size'))
    throw new RefuteError('context', 'The change is too large to review whole. Split the task.');
  const unseen = parts.length === 0 ? omitted : omitted.filter(isUnread);
  if (unseen.length > 0) {
    const files = oneLine(unseen.map(({ path, reason }) => `${path} (${reason})`).join(', '), 500);
    throw new RefuteError('input', `It could not be shown ${files}. Read that part of the patch yourself.`);
  }
  context.report.reviewed = true;
}
