import { inputError } from '../../input-text.js';

/** A line at the margin, with the indented lines and fenced code below it. */
export interface TextBlock {
  kind: 'heading' | 'item' | 'row' | 'text';
  /** Its first line, without the marker. */
  text: string;
  /** As written, from its first line on. */
  lines: string[];
  /** Whether no empty line parts it from the block above. */
  adjoins: boolean;
  /** A heading's depth. */
  level: number;
}

const MAX_LINES = 200_000;
const MARKER = /^(?:(#{1,6})|[-*+•]|\d{1,5}[.)])\s+(?:\[[ xX]\]\s+)?/;
/** `**1. Title**`, which reviews use as a heading. */
const BOLD_HEADING = /^\*\*\d+\. [^*]+\*\*$/;
const DECORATION = /^[-*_=][-*_= ]{2,}$|^<!--.*-->$|^<\/?details>$/;
const FENCE = /^(?:```[^`]*$|~~~)/;

/** The lines that are not empty. Too many are refused before they take up memory. */
export function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    if (line.trim() && lines.push(line) > MAX_LINES) {
      throw inputError(
        'The input is over the limit of 10,000 findings or 200,000 lines. Split it into several runs.',
      );
    }
  }
  return lines;
}

export function readBlocks(text: string): TextBlock[] {
  const blocks: TextBlock[] = [];
  let fenced = false;
  let itemIndent = 0;
  let end = 0;
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    const content = line.trim();
    if (!content) continue;
    const adjoins = index - end === 1;
    end = index + line.length;
    const indent = line.slice(0, line.search(/\S/)).replace('\t', '    ').length;
    const last = blocks.at(-1);
    if (FENCE.test(content)) {
      // A fence around the whole text is only wrapping.
      fenced = !fenced && Boolean(last) && /\S/.test(text.slice(end, end + 100));
      last?.lines.push(line);
    } else if (fenced || (last?.kind === 'item' && indent > itemIndent + 1)) last?.lines.push(line);
    else if (DECORATION.test(content)) {
      if (adjoins && last?.kind === 'text' && !last.adjoins && /^[-=]+$/.test(content)) last.kind = 'heading';
    } else if (/^(?:\[?\{\s*"[^"]*"\s*:|[[{]$)/.test(line)) {
      throw inputError(
        'The findings mix JSON with other text. Keep only the JSON, as npm run --silent does.',
      );
    } else {
      const [marker = '', hashes] = MARKER.exec(content) ?? [];
      const level = hashes?.length ?? (BOLD_HEADING.test(content) ? 7 : 0);
      const kind = kindOf(content, marker, level);
      if (kind === 'item') itemIndent = indent;
      blocks.push({
        kind,
        text: content.slice(marker.length),
        lines: [line],
        adjoins: adjoins && Boolean(last),
        level,
      });
    }
  }
  if (fenced) throw inputError('A code fence in the findings is never closed. Close it with ```.');
  return blocks;
}

function kindOf(content: string, marker: string, level: number): TextBlock['kind'] {
  if (level) return 'heading';
  if (marker) return 'item';
  return content.startsWith('|') ? 'row' : 'text';
}
