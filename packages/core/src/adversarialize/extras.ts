import type { Examined } from '../evidence/examine.js';
import { fence } from '../llm/fence.js';
import type { DiffFile } from '../targets/diff/diff-file.js';
import { formatFile } from '../targets/diff/format-diff.js';
import { clip } from '../text.js';
import { type Context, changesSince } from './context.js';
import { judge } from './review-work.js';

const BRIEF = `You are a neutral judge. A reconciler was told to fix the accepted findings and nothing else. Each item is one change from its real diff. Uphold a change that fixes an accepted finding, or that such a fix needs. Overrule a change that holds anything else, however good it is.`;
const MAX_CHANGE_LENGTH = 3000;
/** Past this many hunks, each file is judged as one change. */
const MAX_HUNKS = 40;

/** A piece of the reconciler's diff that can be reverted by itself. With no hunks, it is the whole file. */
export interface DiffPiece extends Pick<DiffFile, 'path' | 'hunks'> {
  id: string;
  text: string;
  /** The same for the same change, wherever in the file later edits move it. */
  key: string;
}

function split(file: DiffFile, byHunk: boolean): Array<Omit<DiffPiece, 'id'>> {
  const isWhole = !byHunk || file.status || file.notes?.length || file.hunks.length === 0;
  return (isWhole ? [file.hunks] : file.hunks.map((hunk) => [hunk])).map((hunks) => ({
    path: file.path,
    hunks: isWhole ? [] : hunks,
    text: clip(formatFile({ ...file, hunks }), MAX_CHANGE_LENGTH),
    key: JSON.stringify([file.path, hunks.map(({ oldStart, body }) => [oldStart, body])]),
  }));
}

/** Rules on each change since `from`. One that `earlier` holds keeps its ruling, so asking again cannot clear it. */
export async function judgeChanges(
  context: Context,
  from: string,
  accepted: string,
  earlier: ReadonlyArray<Examined<DiffPiece>> = [],
): Promise<Array<Examined<DiffPiece>>> {
  // With no context, an extra beside a fix is a hunk of its own.
  const files = await changesSince(context, from, 0);
  const byHunk = files.flatMap(({ hunks }) => hunks).length <= MAX_HUNKS;
  const changes = files
    .flatMap((file) => split(file, byHunk))
    .map((change, index) => ({
      ...change,
      id: `C${index + 1}`,
      location: { file: change.path, line: change.hunks[0]?.newStart || null },
    }));
  const known = new Map(earlier.map((examined) => [examined.item.key, examined]));
  const settled = changes.flatMap((item) => {
    const examined = known.get(item.key);
    return examined ? { ...examined, item } : [];
  });
  const fresh = changes.filter(({ key }) => !known.has(key));
  const subject = `The accepted findings:\n${fence('findings', accepted)}`;
  return [...settled, ...(await judge(context, fresh, { brief: BRIEF, subject }))];
}
