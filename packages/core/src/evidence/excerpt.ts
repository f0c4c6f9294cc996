import { toRefuteError } from '../errors.js';
import type { Location } from '../targets/target.js';
import { clip } from '../text.js';
import { findQuote, type NumberedLine, numberLines } from './find-quote.js';
import type { Workspace } from './workspace.js';

const MAX_LINE_LENGTH = 300;
const MAX_EXCERPT_LENGTH = 10_000;
const CONTEXT_LINES = 20;
const MAX_ANCHORS = 8;
/** Text in backticks or quotes, a call, or a camelCase or snake_case name. */
const CODE_IN_PROSE =
  /`([^`\n]{3,200})`|"([^"\n]{8,200})"|'([\w$.]{3,80})'|\b([\w$]{3,80})\(|\b([a-zA-Z]{1,40}(?:[a-z][A-Z]|_)[\w$]{1,40})/g;

/** Something said about a place in the code. */
export interface Pointer {
  text: string;
  location?: Location;
  quote?: string;
}

/** The code at a place, or why there is none. */
export type Excerpt = { code: string; problem?: undefined } | { code?: undefined; problem: string };

/** Numbered lines `from` to `to`, bounded in width and length. */
export function showLines(path: string, lines: readonly NumberedLine[], from: number, to: number): string {
  const rows: string[] = [];
  let length = 0;
  for (const { line, text } of lines.slice(Math.max(from, 1) - 1, to)) {
    const row = `${line}| ${clip(text, MAX_LINE_LENGTH)}`;
    length += row.length;
    if (length > MAX_EXCERPT_LENGTH) break;
    rows.push(row);
  }
  return `${path} (${lines.length} lines)\n${rows.join('\n')}`;
}

/** Where the code that a pointer names is now, as its line may have moved. */
function anchorLines(lines: NumberedLine[], { text, quote, location }: Pointer): number[] {
  const near = location?.line ?? null;
  const quoted = quote ? findQuote([lines], quote, near) : undefined;
  if (quoted) return [quoted.line];
  const named = [...text.matchAll(CODE_IN_PROSE)].map((match) => match.slice(1).join(''));
  const distance = (line: number): number => Math.abs(line - (near ?? 0));
  return [...new Set([...(quote ? [quote] : []), ...named])]
    .slice(0, MAX_ANCHORS)
    .map((name) => lines.filter((line) => line.text.includes(name)).map(({ line }) => line))
    .filter((places) => places.length > 0)
    .sort((a, b) => a.length - b.length)
    .slice(0, 2)
    .map((places) => places.reduce((best, line) => (distance(line) < distance(best) ? line : best)));
}

/** The code around a pointer's line, and around what it names if that is now elsewhere in the file. */
export async function excerptAt(workspace: Workspace, pointer: Pointer): Promise<Excerpt | undefined> {
  const { location } = pointer;
  if (!location) return undefined;
  try {
    const { path, text } = await workspace.read(location.file);
    const lines = numberLines(text);
    if (lines.length <= CONTEXT_LINES * 3) return { code: showLines(path, lines, 1, lines.length) };

    const stated = location.line !== null && location.line <= lines.length ? [location.line] : [];
    const centres: number[] = [];
    for (const line of [...stated, ...anchorLines(lines, pointer)]) {
      if (centres.every((centre) => Math.abs(centre - line) > CONTEXT_LINES / 2)) centres.push(line);
    }
    if (centres.length === 0) centres.push(CONTEXT_LINES);
    const windows = centres.map((line) => showLines(path, lines, line - CONTEXT_LINES, line + CONTEXT_LINES));
    return { code: windows.join('\n\n') };
  } catch (error) {
    return { problem: toRefuteError(error).message };
  }
}
