import type { RefuteError } from '../../errors.js';
import { clip } from '../../text.js';
import type { DiffFile } from './diff-file.js';
import type { LineReader } from './line-reader.js';

// `@@ -1,3 +1,4 @@ heading`; a merge has one more `@` and one more range for each further parent.
const HEADER = /^@{2,65} ((?:-\d{1,10}(?:,\d{1,10})? ){1,64}\+\d{1,10}(?:,\d{1,10})?) @@+(.*)/s;
const WORD_DIFF_CURE = 'Make the diff without --word-diff or --color-words.';

/** Reads the hunk below `header` into `file`. `crlf` says that the diff itself was saved with CRLF. */
export function readHunk(reader: LineReader, header: string, file: DiffFile, crlf: boolean): void {
  const [, ranges, heading = ''] = HEADER.exec(header) ?? [];
  if (!ranges) throw reader.error('this hunk header is broken');
  const sides = ranges.split(' ').map((range) => range.slice(1).split(','));
  const counts = sides.map(([, lines = 1]) => Number(lines));
  let body = counts.length > 2 ? readCombined(reader, counts, file) : readUnified(reader, counts, file);
  if (crlf) body = body.replace(/\r(?=\n|$)/g, '');
  file.hunks.push({
    oldStart: Number(sides[0]?.[0]),
    newStart: Number(sides.at(-1)?.[0]),
    ...(heading.trim() && { heading: clip(heading.trim(), 120) }),
    body,
  });
}

/** The hot loop: it looks at one character a line, and the body is a slice of the input. */
function readUnified(reader: LineReader, [oldLeft = 0, newLeft = 0]: number[], file: DiffFile): string {
  const { text, at: start, number: opened } = reader;
  const before = file.added + file.removed;
  let trimmed = false;
  while (oldLeft > 0 || newLeft > 0 || text[reader.at] === '\\') {
    const marker = text[reader.at];
    if (marker === '+') {
      newLeft--;
      file.added++;
    } else if (marker === '-') {
      oldLeft--;
      file.removed++;
    } else if (marker === ' ' || marker === '\n' || reader.nextIs('\r\n')) {
      trimmed ||= marker !== ' ';
      oldLeft--;
      newLeft--;
    } else if (marker !== '\\') throw brokenHunk(reader, start, opened);
    if (oldLeft < 0 || newLeft < 0) throw brokenHunk(reader, start, opened);
    reader.skip();
  }
  if (file.added + file.removed === before) {
    throw reader.error(`the hunk at line ${opened} marks no line as added or removed`, WORD_DIFF_CURE);
  }
  const body = text.slice(start, reader.at - 1);
  // An empty line is context whose space was trimmed.
  return trimmed ? body.replace(/(?<=^|\n)(?=\r?(?:\n|$))/g, ' ') : body;
}

/** A merge's hunk, as a change to its first parent. */
function readCombined(reader: LineReader, left: number[], file: DiffFile): string {
  const { at: start, number: opened } = reader;
  const parents = left.length - 1;
  const rows: string[] = [];
  while (left.some((lines) => lines > 0) || reader.nextIs('\\')) {
    const { at } = reader;
    if (reader.done || !/[-+ \\\r\n]/.test(reader.text.charAt(at))) throw brokenHunk(reader, start, opened);
    const row = reader.read();
    if (row.startsWith('\\')) continue;
    const markers = row.slice(0, parents).padEnd(parents);
    const gone = markers.includes('-');
    left = left.map((lines, side) => lines - Number((markers[side] ?? ' ') === (gone ? '-' : ' ')));
    if (/[^-+ ]/.test(markers) || left.some((lines) => lines < 0)) {
      throw reader.error(`the hunk at line ${opened} does not match its header`);
    }
    if (markers[0] === '+') file.added++;
    if (markers[0] === '-') file.removed++;
    if (!gone || markers[0] !== ' ') rows.push(markers[0] + row.slice(parents));
  }
  if (!rows.length) throw reader.error(`the hunk at line ${opened} is empty`);
  return rows.join('\n');
}

function brokenHunk(reader: LineReader, start: number, opened: number): RefuteError {
  const cut = reader.done;
  if (!cut) reader.skip();
  if (
    /\[-.{0,200}-\]|\{\+.{0,200}\+\}|\n~\r?\n/.test(reader.text.slice(start, reader.at + 500).slice(-4000))
  ) {
    return reader.error('this is a word diff', WORD_DIFF_CURE);
  }
  return reader.error(`the hunk at line ${opened} ${cut ? 'is cut short' : 'does not match its header'}`);
}
