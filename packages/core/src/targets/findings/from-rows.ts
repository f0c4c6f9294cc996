import { inputError } from '../input-text.js';
import { fieldOf, readEntry } from './fields.js';
import { checkCount, type Draft, type FindingSet, toFindingSet } from './format.js';

/** How far down a header may be, below titles and notes. */
const HEADER_ROWS = 20;

/** Which row names a table's columns, one of them a finding's text; -1 if none does. */
export function findingsHeader(rows: string[][]): number {
  const scores = rows.slice(0, HEADER_ROWS).map((row, index) => {
    const fields = row.map(fieldOf).filter(Boolean);
    if (!fields.some((field) => field === 'title' || field === 'detail')) return 0;
    if (fields.length > 1) return 2;
    // One known name could be a word of prose, as in "Summary, in short, is hard".
    const filled = row.filter((cell) => cell.trim());
    return Number(filled.length > 1 ? filled.every((cell) => /^\S.{0,30}$/.test(cell)) : index === 0);
  });
  const best = Math.max(0, ...scores);
  return best ? scores.indexOf(best) : -1;
}

/** The findings of a table, whose header may have title rows above it. Empty rows are skipped. */
export function findingsFromRows(rows: string[][]): FindingSet {
  return toFindingSet('csv', readRows(rows));
}

export function readRows(table: string[][]): Draft[] {
  const rows = table.filter((row) => row.some((cell) => cell.trim()));
  const at = findingsHeader(rows);
  const header = rows[at];
  if (!header) {
    throw inputError(
      'The table has no column of findings. Head one of them title, claim, message or description.',
    );
  }
  checkCount(rows.length - at - 1);
  return rows.slice(at + 1).map((row, index) => {
    if (row.slice(header.length).some((cell) => cell.trim())) {
      throw inputError(
        `Finding ${index + 1} has more cells than the header. Quote cells that hold the separator.`,
      );
    }
    const entry = new Map<string, string>();
    for (const [column, cell] of row.slice(0, header.length).entries()) {
      const name = header[column]?.trim() || `column ${column + 1}`;
      entry.set(name, [entry.get(name), cell].filter(Boolean).join('\n'));
    }
    return readEntry(Object.fromEntries(entry));
  });
}
