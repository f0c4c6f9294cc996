import { type Block, clip, count, type ReportView, renderMarkdown, viewBlocks } from '@refute/core';

const MAX_TEXT_LENGTH = 1000;
/** For the note on what was cut. */
const NOTE_BYTES = 400;

/** With the blank line after it. Bytes are never fewer than characters, so they serve for either limit. */
const sizeOf = (blocks: Block[]): number => Buffer.byteLength(renderMarkdown(blocks)) + 1;

/** Without what is folded away, and with long text clipped. */
function brief(blocks: Block[]): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.kind === 'details') return [];
    return ['text' in block ? { ...block, text: clip(block.text, MAX_TEXT_LENGTH) } : block];
  });
}

/** A table, as far as it fits. */
function shortTable(block: Block, maxBytes: number): Block[] {
  if (block.kind !== 'table') return [block];
  const rows: string[][] = [];
  let room = maxBytes;
  for (const row of block.rows) {
    room -= sizeOf([{ kind: 'table', header: row, rows: [] }]);
    if (room < 0) break;
    rows.push(row);
  }
  const rest = block.rows.length - rows.length;
  const note: Block[] =
    rest > 0
      ? [{ kind: 'text', text: `And ${count(rest, block.role === 'omitted' ? 'more file' : 'more row')}.` }]
      : [];
  return [{ ...block, rows }, ...note];
}

/** The view as Markdown within `maxBytes`. It is cut between entries, and says what is left out and where it is. */
export function fitMarkdown(view: ReportView, maxBytes: number, restIsIn: string): string {
  const whole = renderMarkdown(viewBlocks(view));
  if (Buffer.byteLength(whole) <= maxBytes) return whole;

  const head = brief(view.head);
  const foot = brief(view.foot).flatMap((block) => shortTable(block, maxBytes / 4));
  const titles = view.sections.map(({ title = '' }): Block => ({ kind: 'heading', level: 2, text: title }));
  const room = maxBytes - sizeOf([...head, ...titles, ...foot]) - NOTE_BYTES;
  const all = view.sections.flatMap(({ entries }) => entries);
  const shorten = sizeOf(all.flatMap(({ blocks }) => blocks)) > room;

  let used = 0;
  const sections = view.sections.map((section) => ({
    ...section,
    entries: section.entries.flatMap((entry) => {
      if (used > room) return [];
      const blocks = shorten ? brief(entry.blocks) : entry.blocks;
      used += sizeOf(blocks);
      return used > room ? [] : [{ ...entry, blocks }];
    }),
  }));
  const cut = all.length - sections.flatMap(({ entries }) => entries).length;
  const what = cut > 0 ? `${cut} of ${count(all.length, 'entry', 'entries')}` : 'some details';
  const note: Block = { kind: 'text', label: 'Cut to fit', text: `${what} left out. See ${restIsIn}.` };
  return renderMarkdown(viewBlocks({ ...view, head, sections, foot: [note, ...foot] }));
}
