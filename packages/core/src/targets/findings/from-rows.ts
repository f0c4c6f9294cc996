import { inputError } from '../input-text.js';
import { fieldOf, isTextField } from './fields.js';
import { checkCount, type Draft, type FindingSet, toFindingSet } from './finding-set.js';
import { readEntry } from './read-entry.js';

/** How far down a header may be, below titles and notes. */
const HEADER_ROWS = 20;

/** Which row names a table's columns, one of them a finding's text; -1 if none does. */
export function findingsHeader(rows: string[][]): number {
  const scores = rows.slice(0, HEADER_ROWS).map((row, index) => {
    const names = row.filter((cell) => cell.trim());
    if (!names.some(isTextField) || names.some((name) => name.length > 60)) return 0;
    // With no separator to go by, only a bare name on the first line heads a column.
    if (names.length === 1) return Number(!index && /^[\w ]+$/.test(names[0] ?? ''));
    const known = names.filter(fieldOf).length;
    // Prose has a space after its commas: "It checks the id, title, description and file."
    const prose = names.slice(1).every((name) => name.startsWith(' ')) && !names[0]?.endsWith(' ');
    const labels =
      names.every((name) => fieldOf(name) || /^ \w+$/.test(name)) && !names.at(-1)?.endsWith('.');
    if (prose && (index || known < 2 || !labels || rows[1]?.length !== row.length)) return 0;
    return known > 1 ? 3 : 2;
  });
  const best = Math.max(0, ...scores);
  return best ? scores.indexOf(best) : -1;
}

/** The findings of a table, whose header may have title rows above it. Empty rows are skipped. */
export function findingsFromRows(rows: string[][]): FindingSet {
  return toFindingSet('csv', readRows(rows));
}

/** A row of dashes, as under a Markdown header, counts as empty. */
export function readRows(table: string[][]): Draft[] {
  const rows = table.filter((row) => row.some((cell) => /[^-:\s]/.test(cell)));
  const at = findingsHeader(rows);
  const header = rows[at];
  if (!header) throw noColumn();
  const body = rows.slice(at + 1).filter((row) => !isTotal(row));
  checkCount(body.length);
  return body.map((row, index) => {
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

/** A spreadsheet's last row: the word "Total", and nothing but counts. */
function isTotal(row: string[]): boolean {
  const cells = row.map((cell) => cell.trim().replaceAll('*', '')).filter(Boolean);
  const isLabel = (cell: string): boolean =>
    /^(?:(?:grand |sub-?)?totals?|sum|count)(?: findings| issues)?:?(?: \d+(?: \w+)?)?$/i.test(cell);
  const isCount = (cell: string): boolean => /^(?:[\d.,]+(?: \w+)?|=.*)$/.test(cell);
  return cells.some(isLabel) && cells.every((cell) => isLabel(cell) || isCount(cell));
}

export function noColumn(): Error {
  return inputError(
    'The table has no column of findings. Head one of them title, claim, message or description.',
  );
}
