export interface NumberedLine {
  line: number;
  text: string;
}

const MIN_QUOTE_LENGTH = 8;
/** What a model may copy along with a line: a diff marker, or the line number of an excerpt. */
const LINE_PREFIX = /^[ \t]*(?:[+-]?\d+\||-\||[+-])/gm;

export const squeeze = (text: string): string => text.replace(/\s+/g, '');

export function numberLines(text: string): NumberedLine[] {
  return text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((row, index) => ({ line: index + 1, text: row }));
}

/** Every line on which the quote starts, white space aside. */
function startingLines<L extends NumberedLine>(lines: readonly L[], quote: string): L[] {
  const needle = squeeze(quote);
  if (!needle) return [];
  const rows = lines.map(({ text }) => squeeze(text));
  if (quote.trim().replace(/\s+/g, ' ').length < MIN_QUOTE_LENGTH) {
    return lines.filter((_, index) => rows[index] === needle);
  }
  const haystack = rows.join('');
  const found: L[] = [];
  let match = haystack.indexOf(needle);
  let rowEnd = 0;
  for (const [index, line] of lines.entries()) {
    if (match < 0) break;
    rowEnd += rows[index]?.length ?? 0;
    if (match >= rowEnd) continue;
    found.push(line);
    match = haystack.indexOf(needle, rowEnd);
  }
  return found;
}

/**
 * The line on which a quote starts, white space and diff markers aside; of several, the nearest to `near`.
 * A quote is a whole line or at least 8 characters. Each of `passages` is a run of adjacent lines.
 */
export function findQuote<L extends NumberedLine>(
  passages: ReadonlyArray<readonly L[]>,
  quote: string,
  near: number | null,
): L | undefined {
  const distance = ({ line }: L): number => Math.abs(line - (near ?? 0));
  for (const spelling of new Set([quote, quote.replace(LINE_PREFIX, '')])) {
    const found = passages.flatMap((lines) => startingLines(lines, spelling));
    if (found.length > 0)
      return found.reduce((best, line) => (distance(line) < distance(best) ? line : best));
  }
  return undefined;
}
