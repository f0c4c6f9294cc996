import { inertText, oneLine } from '../text.js';
import type { Block } from './view.js';

const ZERO_WIDTH_SPACE = '\u200b';
/** A code span that no Markdown parser could take for anything else. */
const HARMLESS_CODE_SPAN = /((?<!`)`(?:[^`<@|\\[]|<[ =]|\[(?![^`]{0,200}\]\()){1,200}`(?!`))/;

function escapeProse(text: string): string {
  return (
    text
      .replace(/[\\`*[\]|$]|~(?=.{0,200}~)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
      .replace(/&(?=#?\w+;)/g, '&amp;')
      .replaceAll('<', '&lt;')
      // No escape stops GitHub from making a mention, a reference or a link of these.
      .replace(/@(?=\w)|(?:#|\bGH-)(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`)
  );
}

/** One line of untrusted text that stays text: no link, image, mention or HTML. Simple code spans are kept. */
function escapeMarkdown(text: string): string {
  return oneLine(text)
    .split(HARMLESS_CODE_SPAN)
    .map((piece, index) => (index % 2 === 1 ? piece : escapeProse(piece)))
    .join('');
}

/** At the start of a line, these would open a heading, a quote, a list, a rule or a fence. */
const escapeOpening = (line: string): string =>
  line.replace(/^[#>+=~-]/, '\\$&').replace(/^(\d+)([.)])/, '$1\\$2');

function codeFence(text: string): string {
  const safe = inertText(text);
  const longestRun = (safe.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${safe}\n${fence}`;
}

const tableRow = (cells: string[]): string => `| ${cells.map(escapeMarkdown).join(' | ')} |`;

function renderBlock(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${block.tag ? `[${block.tag}] ` : ''}${escapeMarkdown(block.text)}`;
    case 'text':
      return block.label
        ? `**${escapeMarkdown(block.label)}:** ${escapeMarkdown(block.text)}`
        : escapeOpening(escapeMarkdown(block.text));
    case 'verbatim':
      return codeFence(block.text);
    case 'table':
      return [
        tableRow(block.header),
        `|${'---|'.repeat(block.header.length)}`,
        ...block.rows.map(tableRow),
      ].join('\n');
    case 'details': {
      const summary = escapeProse(oneLine(block.summary));
      return `<details><summary>${summary}</summary>\n\n${renderMarkdown(block.blocks)}\n</details>`;
    }
  }
}

/** GitHub-flavoured Markdown. */
export function renderMarkdown(blocks: readonly Block[]): string {
  return `${inertText(blocks.map(renderBlock).join('\n\n'))}\n`;
}
