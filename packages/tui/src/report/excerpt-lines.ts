import type { DiffLine, ReviewFinding } from '@refute/core';
import { wrapVerbatim } from '../layout/text.js';
import { accent, bold, dim, PAINT } from '../layout/theme.js';

const SIGNS = { added: '+', removed: '-', context: ' ' };
/** A minified line would fill the screen. */
const MAX_ROWS_A_LINE = 3;

/** The indent that all the lines share, which only takes room. */
function sharedIndent(texts: readonly string[]): number {
  const indents = texts.map((text) => text.search(/\S/)).filter((indent) => indent >= 0);
  return indents.length > 0 ? Math.min(...indents) : 0;
}

function isCited({ kind, line, text }: DiffLine, { quoteIn, quote, location }: ReviewFinding): boolean {
  if (quoteIn !== 'removed') return kind !== 'removed' && line === location.line;
  return kind === 'removed' && text.trim() !== '' && (text.includes(quote) || quote.includes(text.trim()));
}

/** The code around a finding, numbered, with a pointer at the cited line, and at most `reach` lines either side. */
export function excerptLines(
  finding: ReviewFinding,
  width: number,
  reach: number = Number.POSITIVE_INFINITY,
): string[] {
  const { excerpt, quote, location } = finding;
  const quoted: DiffLine = { kind: 'context', line: location.line ?? 0, text: quote };
  const centre = excerpt.findIndex((line) => isCited(line, finding));
  const near = excerpt.filter((_, index) => centre < 0 || Math.abs(index - centre) <= reach);
  const lines = near.length > 0 ? near : [quoted];
  const numberOf = ({ kind, line }: DiffLine): string =>
    kind === 'removed' ? '' : String(Number(line) || '');
  const numberWidth = Math.max(...lines.map((line) => numberOf(line).length));
  const indent = sharedIndent(lines.map(({ text }) => text));
  const room = width - numberWidth - 7;

  return lines.flatMap((line) => {
    const cited = isCited(line, finding);
    const colour = line.kind === 'added' ? PAINT.good : line.kind === 'removed' ? PAINT.bad : dim;
    const paint = cited ? bold : line.kind === 'added' ? String : dim;
    const rows = wrapVerbatim(line.text.slice(indent), room);
    const shown = rows.length > MAX_ROWS_A_LINE ? [...rows.slice(0, MAX_ROWS_A_LINE - 1), '…'] : rows;
    const pointer = cited ? accent.bold('›') : ' ';
    const number = (cited ? bold : dim)(numberOf(line).padStart(numberWidth));
    const first = `${pointer} ${number} ${dim('│')} ${colour(SIGNS[line.kind] ?? ' ')} `;
    const next = `${' '.repeat(numberWidth + 3)}${dim('│')}   `;
    return shown.map((row, index) => `${index === 0 ? first : next}${paint(row)}`);
  });
}
