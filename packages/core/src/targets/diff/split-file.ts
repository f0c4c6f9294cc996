import { clip } from '../../text.js';
import { sizeOf } from '../input-text.js';
import type { DiffFile, Hunk } from './diff-file.js';
import { countSides, formatHeader, formatHunk } from './format-diff.js';

const CONTINUES = '\n\\ The line goes on';
const MIN_ROOM = 8;

/** A hunk, or a run of its lines, with the changed lines that start in it. */
interface Slice {
  hunk: Hunk;
  added: number;
  removed: number;
}

/**
 * A large file as pieces that each format to at most `maxBytes`, unless that cannot hold even the headers.
 * Their counts add up to the file's: a line that is cut counts where it starts.
 */
export function* splitFile(file: DiffFile, maxBytes: number): Generator<DiffFile> {
  const room = maxBytes - sizeOf(formatHeader(file));
  const empty = (): DiffFile => ({ ...file, added: 0, removed: 0, hunks: [] });
  let piece = empty();
  let used = 0;
  for (const whole of file.hunks) {
    for (const { hunk, added, removed } of sliceHunk(whole, room)) {
      const size = sizeOf(formatHunk(hunk));
      if (used && used + size > room) {
        yield piece;
        piece = empty();
        used = 0;
      }
      piece.hunks.push(hunk);
      piece.added += added;
      piece.removed += removed;
      used += size;
    }
  }
  yield piece;
}

function* sliceHunk(whole: Hunk, space: number): Generator<Slice> {
  const { oldStart, newStart, heading = '', body } = whole;
  const [oldLines, newLines] = countSides(whole);
  const widest = `@@ -${oldStart + oldLines},${oldLines} +${newStart + newLines},${newLines} @@ ${heading}\n`;
  const room = Math.max(space - sizeOf(widest), MIN_ROOM);
  // A side with no lines is numbered by the line before it.
  let oldNext = oldLines ? oldStart : oldStart + 1;
  let newNext = newLines ? newStart : newStart + 1;

  /** The slice for rows that start at the next lines. */
  const slice = (rows: string[]): Slice => {
    const hunk = { ...whole, body: rows.join('\n') };
    const [oldSpan, newSpan] = countSides(hunk);
    hunk.oldStart = oldSpan ? oldNext : Math.max(oldNext - 1, 0);
    hunk.newStart = newSpan ? newNext : Math.max(newNext - 1, 0);
    const marked = (marker: string): number => rows.filter((row) => row[0] === marker).length;
    return { hunk, added: marked('+'), removed: marked('-') };
  };
  /** Moves past the rows. Context with no change in it is not worth a part. */
  function* take(rows: string[]): Generator<Slice> {
    const taken = slice(rows);
    const [oldSpan, newSpan] = countSides(taken.hunk);
    oldNext += oldSpan;
    newNext += newSpan;
    if (taken.added || taken.removed) yield taken;
  }

  let rows: string[] = [];
  let used = 0;
  for (const [line] of body.matchAll(/[^\n]+/g)) {
    const changed = line[0] === '+' || line[0] === '-';
    const row = changed || sizeOf(line) < room / 2 ? line : clip(line, Math.max(2, Math.min(500, room >> 3)));
    const size = sizeOf(row) + 1;
    if (used + size > room) {
      yield* take(rows);
      rows = [];
      used = 0;
    }
    if (size <= room || !changed) {
      rows.push(row);
      used += size;
      continue;
    }
    let first = true;
    for (const fragment of cutLine(row, room)) {
      yield { ...slice([fragment]), ...(!first && { added: 0, removed: 0 }) };
      first = false;
    }
    if (row[0] === '+') newNext++;
    else oldNext++;
  }
  yield* take(rows);
}

/** Cuts between characters, repeating the marker on each fragment. */
function* cutLine(row: string, room: number): Generator<string> {
  const buffer = new Uint8Array(Math.max(room - CONTINUES.length - 2, MIN_ROOM));
  for (let at = 1; at < row.length; ) {
    const { read } = new TextEncoder().encodeInto(row.slice(at, at + buffer.length + 1), buffer);
    yield row[0] + row.slice(at, at + read) + (at + read < row.length ? CONTINUES : '');
    at += read;
  }
}
