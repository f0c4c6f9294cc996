import type { Block, Tone } from '@refute/core';
import { rule } from '../layout/parts.js';
import { cell, fit, indent, widest, widthOf, wrap, wrapVerbatim } from '../layout/text.js';
import { badge, bold, dim, mark, PAINT } from '../layout/theme.js';

type Heading = Extract<Block, { kind: 'heading' }>;
type Field = Extract<Block, { kind: 'text' }>;

/** Their code belongs to the labelled line above it. */
const INSET_ROLES: Array<Block['role']> = ['citation', 'fix', 'proof'];
const MAX_BADGE_WIDTH = 21;
const MAX_LABEL_WIDTH = 18;
const MIN_TEXT_WIDTH = 36;
const MAX_CELL_WIDTH = 28;

const paintAll = (lines: string[], paint: (line: string) => string): string[] =>
  lines.map((line) => paint(line));

/** What comes before the headline's colon goes in a badge. */
function headlineLines(text: string, tone: Tone, width: number): string[] {
  const [opening = '', ...rest] = text.split(': ');
  if (rest.length === 0 || widthOf(opening) > MAX_BADGE_WIDTH)
    return paintAll(wrap(text, width), PAINT[tone].bold);
  const word = fit(opening, width);
  const facts = rest.join(': ');
  const beside = width - word.length - 6;
  const [first = '', ...more] = wrap(facts, beside);
  return more.length === 0
    ? [`${badge(word, tone)}  ${bold(first)}`]
    : [badge(word, tone), ...paintAll(wrap(facts, width), bold)];
}

function headingLines({ level, role, text, tag, tone }: Heading, width: number): string[] {
  if (role === 'headline' && level < 3 && tone) return headlineLines(text, tone, width);
  if (level < 3 && !tone) return [rule(text, width)];
  if (!tone) return paintAll(wrap(text, width), bold);
  const [first = '', ...rest] = paintAll(wrap(text, width - 2), bold);
  const tagged = paintAll(wrap(tag ?? '', width - 2), PAINT[tone]);
  return [`${mark(tone)} ${first}`, ...indent([...rest, ...tagged], '  ')];
}

function fieldLines({ label, text, tone }: Field, labelWidth: number, width: number): string[] {
  const paintLabel = tone && tone !== 'quiet' ? PAINT[tone].bold : dim;
  const paintText = (line: string): string => (tone === 'quiet' ? dim(line) : line);
  if (!label) return paintAll(wrap(text, width), paintText);
  if (widthOf(label) > labelWidth) {
    const [name, said] = [fit(label, width), fit(text, width)];
    if (widthOf(name) + widthOf(said) + 2 <= width) return [`${paintLabel(name)}  ${paintText(said)}`];
    return [
      ...paintAll(wrap(label, width), paintLabel),
      ...indent(paintAll(wrap(text, width - 2), paintText), '  '),
    ];
  }
  const inset = ' '.repeat(labelWidth + 2);
  const [first = '', ...rest] = paintAll(wrap(text, width - inset.length), paintText);
  return [`${paintLabel(cell(label, labelWidth))}  ${first}`, ...indent(rest, inset)];
}

function paintPatchLine(line: string): (part: string) => string {
  if (/^(?:diff |index |--- |\+\+\+ |@@ )/.test(line)) return dim;
  return line.startsWith('+') ? PAINT.good : line.startsWith('-') ? PAINT.bad : String;
}

function verbatimLines(text: string, inset: string, width: number): string[] {
  const isPatch = /^(?:diff --git|--- )/.test(text);
  const lines = text
    .trimEnd()
    .split('\n')
    .flatMap((line) =>
      paintAll(wrapVerbatim(line, width - inset.length - 2), isPatch ? paintPatchLine(line) : String),
    );
  return indent(lines, `${inset}${dim('│')} `);
}

/** The last column is the wordy one: it wraps, or goes under its row where there is no room beside it. */
function tableLines(header: string[], rows: string[][], width: number, isIndex: boolean): string[] {
  const widths = header
    .slice(0, -1)
    .map((name, column) => Math.min(MAX_CELL_WIDTH, widest([name, ...rows.map((row) => row[column] ?? '')])));
  const used = (): number => widths.reduce((sum, each) => sum + each + 2, 0);
  while (used() - 2 > width && Math.max(...widths) > 1) {
    const longest = Math.max(...widths);
    widths[widths.indexOf(longest)] = longest - 1;
  }
  const inset = used();
  const isBeside =
    width - inset >= Math.min(MIN_TEXT_WIDTH, widest([header, ...rows].map((row) => row.at(-1) ?? '')));
  const cells = (row: string[]): string =>
    widths.map((each, column) => cell(row[column] ?? '', each)).join('  ');
  const rowLines = (row: string[]): string[] => {
    const last = row.at(-1) ?? '';
    if (!isBeside) {
      const under = isIndex ? [] : paintAll(wrap(last, width - 2), dim);
      return [cells(row).trimEnd(), ...indent(under, '  ')];
    }
    const [first = '', ...rest] = wrap(last, width - inset, isIndex ? 1 : undefined);
    return [`${cells(row)}  ${first}`, ...indent(rest, ' '.repeat(inset))];
  };
  return [dim(rowLines(header)[0]), ...rows.flatMap(rowLines)];
}

/** A report's blocks, for a terminal. Folded details show only when `unfolded`. */
export function blockLines(blocks: readonly Block[], width: number, unfolded: boolean = false): string[] {
  const [first, ...rest] = blocks;
  if (first?.kind === 'heading' && first.level === 3 && first.tone) {
    return [...headingLines(first, width), ...indent(blockLines(rest, width - 2, unfolded), '  ')];
  }
  const labels = blocks.flatMap((block) => (block.kind === 'text' && block.label) || []);
  const longest = widest(labels.filter((label) => label.length <= Math.min(MAX_LABEL_WIDTH, width / 4)));
  const labelWidth = width - longest < MIN_TEXT_WIDTH ? 0 : longest;
  const inset = ' '.repeat(labelWidth + 2);

  // Where the votes follow in full, their table is only an index.
  const isIndex = unfolded && blocks.some(({ role }) => role === 'transcript');

  const lines = blocks.flatMap((block): string[] => {
    switch (block.kind) {
      case 'heading':
        return ['', ...headingLines(block, width), ...(block.level < 3 && block.tone ? [''] : [])];
      case 'text':
        return fieldLines(block, labelWidth, width);
      case 'verbatim':
        return verbatimLines(block.text, INSET_ROLES.includes(block.role) ? inset : '', width);
      case 'table':
        return ['', ...tableLines(block.header, block.rows, width, isIndex), ''];
      default:
        return unfolded && block.blocks.length > 0
          ? ['', rule(block.summary, width), '', ...blockLines(block.blocks, width, true)]
          : [];
    }
  });
  const tidy = lines.filter((line, index) => line || lines[index - 1]);
  return tidy.at(-1) === '' ? tidy.slice(0, -1) : tidy;
}
