// Measures and cuts text in terminal columns. Whatever `fit`, `wrap` or `tail` returns is free of control codes.
import { inertText, oneLine } from '@refute/core';
import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

/** More UTF-16 units than this to a column is a pile of combining marks. Text past it is not measured. */
const MAX_UNITS_A_COLUMN = 8;

export const widthOf: (text: string) => number = stringWidth;

const inertLine = (text: string, max?: number): string => inertText(oneLine(text, max));

function cut(line: string, width: number): string {
  const start = line.slice(0, (width + 1) * MAX_UNITS_A_COLUMN);
  return cliTruncate(start, width).replace(/ +…$/, '…');
}

/** One line, ending in an ellipsis where something was cut. */
export function fit(text: string, width: number): string {
  return cut(inertLine(text), width);
}

/** One line that keeps its end, as a path should. */
export function fitEnd(text: string, width: number): string {
  return cliTruncate(inertLine(text).slice(-2 * (width + 1)), width, { position: 'start' });
}

export function pad(line: string, width: number): string {
  return line + ' '.repeat(Math.max(0, width - widthOf(line)));
}

/** One line of exactly this width. */
export function cell(text: string, width: number): string {
  return pad(fit(text, width), width);
}

/** A paragraph, broken at spaces. Its last line ends in an ellipsis where something was cut. */
export function wrap(text: string, columns: number, maxLines: number = Number.POSITIVE_INFINITY): string[] {
  const width = Math.max(2, columns);
  const start = inertLine(text, (maxLines + 1) * width * MAX_UNITS_A_COLUMN);
  if (maxLines < 1 || !start) return [];
  if (maxLines === 1) return [cut(start, width)];
  const lines = wrapAnsi(start, width, { hard: true }).split('\n');
  if (lines.length <= maxLines) return lines;
  const [last = '', next = ''] = lines.slice(maxLines - 1);
  return [...lines.slice(0, maxLines - 1), cut(`${last} ${next}`, width)];
}

/** Each line of the text as a paragraph of its own, if there is room for that. */
export function wrapList(text: string, width: number, maxLines: number): string[] {
  const items = text.split('\n').filter((item) => item.trim());
  if (items.length > maxLines) return wrap(text, width, maxLines);
  const lines: string[] = [];
  for (const [index, item] of items.entries())
    lines.push(...wrap(item, width, maxLines - lines.length - (items.length - index - 1)));
  return lines;
}

/** Text with its own lines and indents kept. */
export function wrapVerbatim(text: string, width: number): string[] {
  const clean = inertText(text.trimEnd()).replaceAll('\t', '  ');
  return wrapAnsi(clean, Math.max(2, width), { hard: true, trim: false }).split('\n');
}

/** The end of a growing paragraph. On several lines its breaks stay put; on one, the words slide to the left. */
export function tail(text: string, width: number, lines: number): string[] {
  if (lines !== 1) return lines < 1 ? [] : wrap(text, width).slice(-lines);
  return [fitEnd(text, width)].filter(Boolean);
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((max, text) => Math.max(max, widthOf(inertLine(text))), 0);
}

export function indent(lines: readonly string[], prefix: string): string[] {
  return lines.map((line) => (prefix + line).trimEnd());
}
