import { checkCitation, type Evidence } from '../evidence/citation.js';
import { findQuote, numberLines, squeeze } from '../evidence/find-quote.js';
import type { Citation } from '../targets/citation.js';
import { type DiffLine, hunkLines } from '../targets/diff/diff-file.js';
import { clip } from '../text.js';
import { digest } from './digest.js';
import type { ReviewFinding } from './review-report.js';

const LINES_AROUND = 3;
const MAX_LINE_LENGTH = 300;
const MAX_QUOTE_LENGTH = 1000;
const ID_LENGTH = 10;

/** Where a quote is. `id` is that of the first finding on its line. */
export type Placement = Pick<ReviewFinding, 'id' | 'location' | 'quote' | 'quoteIn' | 'excerpt'>;

/** The id opens with a letter, so that no YAML or spreadsheet takes it for a number. */
async function lineId(file: string, lines: readonly DiffLine[], cited: DiffLine): Promise<string> {
  const text = squeeze(cited.text);
  const likeLinesAbove = lines.filter((each) => each.line < cited.line && squeeze(each.text) === text).length;
  const hex = await digest([file, text, likeLinesAbove], ID_LENGTH);
  return `${'abcdef'[Number.parseInt(hex.charAt(0), 16) % 6]}${hex.slice(1)}`;
}

function around(lines: readonly DiffLine[], index: number): DiffLine[] {
  return lines
    .slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND + 1)
    .map((line) => ({ ...line, text: clip(line.text, MAX_LINE_LENGTH) }));
}

const unchanged = (text: string): DiffLine[] =>
  numberLines(text).map((line) => ({ kind: 'context', ...line }));

/** Checks a citation against the change and the code after it. Null when its quote is in neither. */
export async function placeInCode(claimed: Citation | null, evidence: Evidence): Promise<Placement | null> {
  const checked = await checkCitation(claimed, evidence);
  if (!claimed || !checked) return null;
  const { file, quote } = checked;
  const hunks = (evidence.changes ?? []).filter(({ path }) => path === file).flatMap((each) => each.hunks);
  const source = await evidence.workspace?.read(file).catch(() => undefined);
  const inDiff = hunks.flatMap(hunkLines);
  const lines = source ? unchanged(source.text) : inDiff.filter(({ kind }) => kind !== 'removed');

  // The check looks in the diff first, but a like line outside it may be the one that was meant.
  const elsewhere = findQuote([lines], quote, claimed.line);
  const distance = (line: number | null): number => Math.abs((line ?? 0) - (claimed.line ?? line ?? 0));
  const isElsewhere = elsewhere !== undefined && distance(elsewhere.line) < distance(checked.line);
  const line = isElsewhere ? elsewhere.line : checked.line;
  const isRemoved = !isElsewhere && checked.removed === true;
  const isCited = (each: DiffLine): boolean => each.line === line && (each.kind === 'removed') === isRemoved;

  const hunk = hunks.find((each) => hunkLines(each).some(isCited));
  const passage = hunk ? hunkLines(hunk) : lines;
  const index = passage.findIndex(isCited);
  const cited = passage[index];
  if (!cited) return null;
  const placement = { quote: clip(quote, MAX_QUOTE_LENGTH), excerpt: around(passage, index) };
  if (!isRemoved) return { ...placement, id: await lineId(file, lines, cited), location: { file, line } };

  const isKept = ({ kind }: DiffLine): boolean => kind !== 'removed';
  const successor = passage.slice(index).find(isKept) ?? passage.findLast(isKept);
  const removedLines = inDiff.filter(({ kind }) => kind === 'removed');
  const id = await lineId(file, removedLines, cited);
  return { ...placement, id, location: { file, line: successor?.line ?? null }, quoteIn: 'removed' };
}

/** The same, for a sentence of the author's summary. */
export async function placeInSummary(
  quote: string,
  { name, text }: { name: string; text: string },
): Promise<Placement | null> {
  const lines = unchanged(text);
  const cited = findQuote([lines], quote, null);
  if (!cited) return null;
  return {
    // Not its file's name, which differs from run to run.
    id: await lineId('', lines, cited),
    location: { file: name, line: cited.line },
    quote: clip(quote, MAX_QUOTE_LENGTH),
    quoteIn: 'summary',
    excerpt: [{ ...cited, text: clip(cited.text, MAX_QUOTE_LENGTH) }],
  };
}
