import { createHash } from 'node:crypto';
import { checkCitation, type DiffFile, hunkLines } from '@refute/core';
import type { Objection } from '../review/objections.js';
import type { Anchor } from './post-review.js';

/** A line of the diff, with what stands against it. */
export interface ObjectedLine extends Anchor {
  /** Of the file, the side and the line's code: not of its number, its indentation or a model's words. */
  fingerprint: string;
  objections: Objection[];
}

/** A comment that the Action left on an earlier run. GitHub moves its line, or drops it once it is outdated. */
export interface EarlierComment {
  fingerprint: string;
  line?: number | null;
}

async function lineOf(objection: Objection, changes: DiffFile[]): Promise<ObjectedLine | undefined> {
  // Checked again, in the diff alone: a line found in the checkout is counted in the merge commit.
  const cited = await checkCitation(objection.citation, { changes });
  if (!cited) return undefined;
  const found = changes
    .filter(({ path }) => path === cited.file)
    .flatMap(({ hunks }) => hunks.flatMap(hunkLines))
    .find(({ kind, line }) => line === cited.line && (kind === 'removed') === Boolean(cited.removed));
  if (!found) return undefined;
  const side = cited.removed ? 'LEFT' : 'RIGHT';
  const identity = JSON.stringify([cited.file, side, found.text.replace(/\s+/g, '')]);
  const fingerprint = createHash('sha256').update(identity).digest('hex').slice(0, 16);
  return { path: cited.file, line: found.line, side, fingerprint, objections: [objection] };
}

/** One for each line, however many object to it. An objection that cites no line of the diff has none. */
export async function findObjectedLines(
  objections: Objection[],
  changes: DiffFile[],
): Promise<ObjectedLine[]> {
  const lines = new Map<string, ObjectedLine>();
  for (const objection of objections) {
    const objected = await lineOf(objection, changes);
    if (!objected) continue;
    const key = `${objected.fingerprint} ${objected.line}`;
    if (lines.has(key)) lines.get(key)?.objections.push(objection);
    else lines.set(key, objected);
  }
  return [...lines.values()];
}

/** Lines of a file that read the same share a fingerprint, so each earlier comment answers for one of them. */
export function unmentioned(lines: ObjectedLine[], earlier: EarlierComment[]): ObjectedLine[] {
  const open = new Set(lines);
  const settle = ({ fingerprint, line }: EarlierComment, anywhere: boolean): boolean => {
    const match = [...open].find(
      (objected) => objected.fingerprint === fingerprint && (anywhere || objected.line === line),
    );
    return match !== undefined && open.delete(match);
  };
  const moved = earlier.filter((comment) => !settle(comment, false));
  for (const comment of moved) settle(comment, true);
  return [...open];
}
