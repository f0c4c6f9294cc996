import type { Room } from '../layout/parts.js';
import { cell, indent, widest } from '../layout/text.js';
import { bold, dim } from '../layout/theme.js';
import { type Row, rowHeads } from './seat-row.js';

/** Lines of words for a row that matters and for any other, from the most generous layout down. */
export type Allowance = readonly [matters: number, other: number];
const ALLOWANCES: Allowance[] = [
  [3, 1],
  [2, 1],
  [1, 1],
  [1, 0],
];
const STATE_WIDTH = 9;

interface ListOptions {
  /** Whether the rows follow from one another, and so are joined by a line. */
  chained?: boolean;
  /** Whether there is a line between rows. */
  airy?: boolean;
}

/** Each row, with its words beneath it. */
export function stackRows(
  rows: readonly Row[],
  width: number,
  [matters, other]: Allowance,
  { chained, airy }: ListOptions = {},
): string[] {
  const head = rowHeads(rows, width);
  return rows.flatMap((row, index) => {
    const allowed = row.matters ? matters : other;
    const words = allowed > 0 ? row.words(width - 2, allowed) : [];
    const isLast = index === rows.length - 1;
    // A row keeps its line for words while it has none, so that those below do not jump.
    if (words.length === 0 && allowed > 0) words.push('');
    if (airy && !isLast) words.push('');
    return [head(row), ...indent(words, chained && !isLast ? `${dim('│')} ` : '  ')];
  });
}

/** One line a row. Where even that is too much, the rows that matter stay. */
function squeezeRows(rows: readonly Row[], { width, height }: Room): string[] {
  const rank = (row: Row): number => (row.vote?.status === 'refuted' ? 0 : row.matters ? 1 : 2);
  const kept =
    rows.length <= height
      ? rows
      : rows.toSorted((a, b) => rank(a) - rank(b)).slice(0, Math.max(1, height - 1));
  const nameWidth = Math.min(widest(rows.map(({ name }) => name)), Math.floor(width / 4));
  const lines = rows
    .filter((row) => kept.includes(row))
    .map(({ mark, name, state, paint, words }) => {
      const [said = ''] = words(width - nameWidth - STATE_WIDTH - 4, 1);
      return `${mark} ${bold(cell(name, nameWidth))} ${paint(cell(state, STATE_WIDTH))} ${said}`;
    });
  return kept.length < rows.length
    ? [...lines, dim(`  and ${rows.length - kept.length} more`)].slice(0, height)
    : lines;
}

/** The rows, with as many of their words as there is room for. */
export function fitRows(rows: readonly Row[], room: Room, options: ListOptions = {}): string[] {
  for (const allowance of ALLOWANCES) {
    const lines = stackRows(rows, room.width, allowance, options);
    if (lines.length <= room.height) return lines;
  }
  return squeezeRows(rows, room);
}
