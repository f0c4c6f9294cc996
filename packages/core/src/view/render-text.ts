import { inertText, oneLine } from '../text.js';
import type { Block } from './view.js';

function renderTable(header: string[], rows: string[][]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => oneLine(cell)));
  const widths = header.map((_, column) =>
    cells.reduce((max, row) => Math.max(max, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    column === header.length - 1 ? cell : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd()).join('\n');
}

function renderBlock(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `\n${block.tag ? `[${block.tag}] ` : ''}${oneLine(block.text)}\n`;
    case 'text':
      return `${oneLine(block.label ? `${block.label}: ${block.text}` : block.text)}\n`;
    case 'verbatim':
      return `${block.text.replace(/^/gm, '  | ')}\n`;
    case 'table':
      return `\n${renderTable(block.header, block.rows)}\n\n`;
    case 'details':
      return '';
  }
}

/** Plain text, safe for a terminal or a log. */
export function renderText(blocks: readonly Block[]): string {
  const text = inertText(blocks.map(renderBlock).join(''));
  return `${text
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd()}\n`;
}
