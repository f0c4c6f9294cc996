import { type FindingSet, findingsFromRows, findingsHeader, LIMITS, parseFindings } from '@refute/core';
import { type TableReading, tableReadings } from './parse-table.js';
import { isCheckstyle, readCheckstyle } from './read-checkstyle.js';
import { readText } from './read-text.js';

/** Enough to tell that there are too many findings, whatever stands above the header. */
const MAX_ROWS = LIMITS.findings + 100;
/** JSON, XML, a Markdown table or list, a report's headline, or a diff. */
const NOT_CSV = /^\s*(?:\{|\[\s*[[{"\]]|\||[-*] |```|<|#{0,2} ?[A-Z][A-Z ]{3,20}: \d+[ /]|diff --|--- )/;

/** Findings from a file, or from standard input for `-`: what `parseFindings` reads, CSV and Checkstyle XML. */
export async function readFindings(source: string): Promise<FindingSet> {
  const text = await readText(source);
  if (isCheckstyle(text)) return readCheckstyle(text);
  // A table pasted from a chat comes in a fence.
  const inner = /^\s*```\w*\r?\n(.*)\n```\s*$/s.exec(text)?.[1] ?? text;
  if (NOT_CSV.test(inner)) return parseFindings(text);
  const readings = await tableReadings(inner);
  const table = readings.reduce((one, other) => (headerWidth(other) > headerWidth(one) ? other : one));
  if (headerWidth(table) > 1) return findingsFromRows(table.rows(MAX_ROWS));
  // With one column there is no separator to tell, and a comma is part of the claim.
  if (headerWidth(table)) return findingsFromRows(oneColumn(table));
  if (!/\.[ct]sv$/i.test(source)) return parseFindings(text);
  // With no header to go by, several columns fail with the names that one needs.
  if (readings.some(isGrid)) return findingsFromRows([]);
  return /^"/m.test(text) ? findingsFromRows([['claim'], ...oneColumn(table)]) : parseFindings(text);
}

function oneColumn(table: TableReading): string[][] {
  return table.rows(MAX_ROWS).map((row) => [row.join(' ')]);
}

/** How many columns the header of findings names; 0 if there is none. */
function headerWidth({ sample }: TableReading): number {
  const header = sample[findingsHeader(sample)];
  // A table inside a Markdown review is read with the rest of it.
  const markdown = sample.some(([first, second = '']) => !first && /^ *:?-{2,}:? *$/.test(second));
  return header && !markdown ? header.length : 0;
}

/** Prose has a space after its commas. */
function isGrid({ sample: [first = [], ...rest] }: TableReading): boolean {
  return (
    first.length > 1 &&
    !first.some((cell) => cell.startsWith(' ')) &&
    rest.some((row) => row.length === first.length)
  );
}
