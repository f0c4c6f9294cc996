// Measures and cuts text in terminal columns. Whatever `fit`, `wrap` or `tail` returns is free of control codes.
import { stripVTControlCharacters } from 'node:util';
import { oneLine, stripControls } from '@refute/core';
import stringWidth from 'string-width';

/** One column a character, which spares the slow splitting into graphemes. */
const NARROW = /^[ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u2500-\u257f✓✗●○›↳]*$/;
/** More UTF-16 units than this to a column is a pile of combining marks. */
const MAX_UNITS_A_COLUMN = 8;
const graphemes = new Intl.Segmenter();

export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  const bare = stripVTControlCharacters(text);
  return NARROW.test(bare) ? bare.length : stringWidth(bare);
}

/** The longest start of the text that fits. */
function take(text: string, width: number): string {
  if (NARROW.test(text.slice(0, width + 1))) return text.slice(0, width);
  let taken = '';
  let used = 0;
  for (const { segment } of graphemes.segment(text.slice(0, width * MAX_UNITS_A_COLUMN))) {
    used += widthOf(segment);
    if (used > width) break;
    taken += segment;
  }
  return taken;
}

function cut(line: string, width: number): string {
  if (width < 1) return '';
  return take(line, width) === line ? line : `${take(line, width - 1).trimEnd()}…`;
}

/** One line, ending in an ellipsis where something was cut. */
export function fit(text: string, width: number): string {
  return cut(oneLine(text), width);
}

export function pad(line: string, width: number): string {
  return line + ' '.repeat(Math.max(0, width - widthOf(line)));
}

/** One line of exactly this width. */
export function cell(text: string, width: number): string {
  return pad(fit(text, width), width);
}

function breakLine(line: string, columns: number, maxLines: number): string[] {
  const width = Math.max(2, columns);
  const lines: string[] = [];
  let rest = line;
  while (rest) {
    if (lines.length >= maxLines - 1) return [...lines, cut(rest, width)];
    const fitting = take(rest, width) || rest.slice(0, 1);
    const space = fitting !== rest ? rest.slice(0, fitting.length + 1).lastIndexOf(' ') : -1;
    const atSpace = space > fitting.length / 3;
    lines.push(atSpace ? rest.slice(0, space) : fitting);
    rest = rest.slice(atSpace ? space + 1 : fitting.length);
  }
  return lines;
}

/** A paragraph, broken at spaces. */
export function wrap(text: string, width: number, maxLines: number = Number.POSITIVE_INFINITY): string[] {
  return maxLines < 1 ? [] : breakLine(oneLine(text), width, maxLines);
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
  return stripControls(text.trimEnd())
    .replaceAll('\t', '  ')
    .split('\n')
    .flatMap((line) => (line ? breakLine(line, width, Number.POSITIVE_INFINITY) : ['']));
}

/** The end of a growing paragraph. On several lines its breaks stay put; on one, the words slide to the left. */
export function tail(text: string, width: number, lines: number): string[] {
  if (lines !== 1) return lines < 1 ? [] : wrap(text, width).slice(-lines);
  const whole = oneLine(text);
  if (widthOf(whole.slice(-2 * width)) <= width) return whole ? [fit(whole, width)] : [];
  const end = [...whole.slice(-width)].slice(1);
  while (end.length > 0 && widthOf(end.join('')) >= width) end.shift();
  return [fit(`…${end.join('').trimStart()}`, width)];
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((max, text) => Math.max(max, widthOf(oneLine(text))), 0);
}

export function indent(lines: readonly string[], prefix: string): string[] {
  return lines.map((line) => (prefix + line).trimEnd());
}
