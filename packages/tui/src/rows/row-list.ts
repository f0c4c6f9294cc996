import type { Room } from '../layout/parts.js';
import { cell, fit, indent, pad, widest, widthOf } from '../layout/text.js';
import { bold, dim } from '../layout/theme.js';
import { RANKS, type Rank, type Row, rowHeads } from './role-row.js';

/** How many lines of words a row of each rank gets. */
export type Allowance = Record<Exclude<Rank, 'done'>, number>;
/** From the most generous down. */
const ALLOWANCES: Allowance[] = [
  { rest: 1, turn: 4, busy: 3, objection: 3 },
  { rest: 1, turn: 2, busy: 2, objection: 2 },
  { rest: 1, turn: 1, busy: 2, objection: 2 },
  { rest: 1, turn: 1, busy: 1, objection: 1 },
  { rest: 0, turn: 1, busy: 1, objection: 1 },
  { rest: 0, turn: 0, busy: 1, objection: 1 },
  { rest: 0, turn: 0, busy: 0, objection: 1 },
];
const STATE_WIDTH = 9;
const MIN_WORDS_WIDTH = 8;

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
  allowance: Allowance,
  { chained, airy }: ListOptions = {},
): string[] {
  const head = rowHeads(rows, width);
  return rows.flatMap((row, index) => {
    const allowed = row.rank === 'done' ? 0 : allowance[row.rank];
    const words = allowed > 0 ? row.words(width - 2, allowed) : [];
    const isLast = index === rows.length - 1;
    // A row keeps its line for words while it has none, so that those below do not jump.
    if (words.length === 0 && allowed > 0 && !(chained && row.rank === 'rest')) words.push('');
    if (airy && !isLast) words.push('');
    return [head(row), ...indent(words, chained && !isLast ? `${dim('│')} ` : '  ')];
  });
}

/** One line a row. Where even that is too much, those of the highest rank stay. */
function squeezeRows(rows: readonly Row[], { width, height }: Room): string[] {
  const rank = (row: Row): number => -RANKS.indexOf(row.rank);
  const kept =
    rows.length <= height
      ? rows
      : rows.toSorted((a, b) => rank(a) - rank(b)).slice(0, Math.max(1, height - 1));
  const nameWidth = Math.min(widest(rows.map(({ name }) => name)), Math.floor(width / 3));
  const lines = rows
    .filter((row) => kept.includes(row))
    .map(({ mark, name, state, paint, words }) => {
      const label = pad(fit(state, width - nameWidth - 3), STATE_WIDTH);
      const room = width - nameWidth - widthOf(label) - 4;
      const [said = ''] = room < MIN_WORDS_WIDTH ? [] : words(room, 1);
      return `${mark} ${bold(cell(name, nameWidth))} ${paint(label)} ${said}`.trimEnd();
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
