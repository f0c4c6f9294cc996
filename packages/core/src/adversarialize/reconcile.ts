import type { Examined } from '../evidence/examine.js';
import { excerptAt } from '../evidence/excerpt.js';
import { fence } from '../llm/fence.js';
import { count } from '../text.js';
import type { AdversarializeReport, Extra, JudgedFinding } from './adversarialize-report.js';
import { type Context, changesSince, note, say, snapshot, statsOf } from './context.js';
import { type DiffPiece, judgeChanges } from './extras.js';
import { findingAsItem, requireHeard } from './review-work.js';
import { write } from './write.js';

const BRIEF = `A worker has done a task in this repository, and a judge has accepted findings against the result. Fix those findings and nothing else: no tidying, no improvements. In "report", say what you changed for each. If the worker's result was an answer, give the corrected answer in "report".`;

const isExtra = ({ ruling }: Examined<DiffPiece>): boolean => ruling.verdict === 'overruled';

function extraOf({ item, ruling }: Examined<DiffPiece>, fate: Extra['fate']): Extra {
  return { path: item.path, diff: item.text, reason: ruling.rationale, fate };
}

/** The reconciler sees the worker's report and the accepted findings. Its extras go back to it once. */
export async function reconcile(
  context: Context,
  accepted: readonly JudgedFinding[],
  enter: (role: 'reconciler' | 'judge') => void,
): Promise<void> {
  const { worktree, report } = context;
  const from = await snapshot(context);
  const items = accepted.map(findingAsItem);
  const listed = items.map(({ id, text }) => `${id}: ${text}`).join('\n\n');
  const result: NonNullable<AdversarializeReport['reconciler']> = { report: '', files: [], extras: [] };

  const takeTurn = async (round: number, ...more: string[]): Promise<void> => {
    enter('reconciler');
    const excerpts = await Promise.all(items.map((item) => excerptAt(worktree.workspace, item)));
    const code = [...new Set(excerpts.flatMap((excerpt) => excerpt?.code ?? []))];
    const request = [
      `The worker's report:\n${fence('report', report.worker?.report ?? '')}`,
      `The accepted findings:\n${fence('findings', listed)}`,
      ...more,
    ].join('\n\n');
    const shown = code.map((excerpt) => fence('code', excerpt));
    const text = await write(context, { role: 'reconciler', brief: BRIEF, request, code: shown });
    result.report = `${result.report}\n\n${text}`.trim();
    result.files = statsOf(await changesSince(context, from));
    report.reconciler = result;
    say(context, 'reconciler', { round, verdict: `${count(result.files.length, 'file')} changed`, text });
  };
  const inspect = async (round: number, earlier?: Examined<DiffPiece>[]): Promise<Examined<DiffPiece>[]> => {
    enter('judge');
    const examined = await judgeChanges(context, from, listed, earlier);
    requireHeard(examined);
    const extras = examined.filter(isExtra);
    const text = extras.map(({ item, ruling }) => `${item.path}: ${ruling.rationale}`).join('\n');
    const verdict = count(extras.length, 'extra change');
    if (examined.length > 0)
      say(context, 'judge', { round, verdict, text: text || 'No extra change was found.' });
    return examined;
  };

  await takeTurn(1);
  const first = await inspect(1);
  const sentBack = first.filter(isExtra);
  let last = first;
  if (sentBack.length > 0) {
    // They stand in the patch until shown otherwise, should a later step fail.
    result.extras = sentBack.map((examined) => extraOf(examined, 'kept'));
    const diff = fence('diff', sentBack.map(({ item }) => item.text).join(''));
    await takeTurn(
      2,
      `Your fixes are made. These changes go beyond them. Revert them, and only them:\n${diff}`,
    );
    last = await inspect(2, first);
  }

  enter('reconciler');
  const remaining = last.filter(isExtra);
  const present = new Set(last.map(({ item }) => item.key));
  if (remaining.length > 0) {
    await worktree.revert(
      from,
      remaining.map(({ item }) => item),
    );
    note(
      context,
      'The reconciler reached its cap of one return with extra changes left, so refute reverted them.',
    );
  }
  result.extras = [
    ...sentBack.filter(({ item }) => !present.has(item.key)).map((each) => extraOf(each, 'withdrawn')),
    ...remaining.map((each) => extraOf(each, 'reverted')),
    ...last.filter(({ ruling }) => ruling.verdict === 'unresolved').map((each) => extraOf(each, 'kept')),
  ];
  result.files = statsOf(await changesSince(context, from));
}
