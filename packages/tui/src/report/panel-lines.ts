// A panel's result as it was watched, with every vote in.
import type { Block, BlockRole, PanelResult, ReportEntry } from '@refute/core';
import { quoted, spaced } from '../layout/parts.js';
import { indent } from '../layout/text.js';
import { voteRow } from '../rows/role-row.js';
import { stackRows } from '../rows/row-list.js';
import { blockLines } from './block-lines.js';

const IN_FULL = { rest: 2, turn: 5, busy: 0, objection: 8 };

const withRoles = ({ blocks }: ReportEntry, ...roles: BlockRole[]): Block[] =>
  blocks.filter(({ role }) => role && roles.includes(role));

/** The headline and its grounds. The rows of votes say the rest. */
export function verdictBlocks(entry: ReportEntry): Block[] {
  return withRoles(entry, 'headline', 'objection', 'citation', 'reason', 'note');
}

/** The only target of a run. */
export function wholePanel({ votes }: PanelResult, { title }: ReportEntry, width: number): string[] {
  return spaced(quoted(title, width, 4), stackRows(votes.map(voteRow), width, IN_FULL, { airy: true }));
}

/** One target of several, with the votes that had something to say against it. */
export function contestedPanel({ votes }: PanelResult, entry: ReportEntry, width: number): string[] {
  const [headline] = withRoles(entry, 'headline');
  const tag = headline?.kind === 'heading' ? headline.text : entry.outcome;
  const blocks: Block[] = [
    { kind: 'heading', level: 3, text: entry.title, tag, tone: entry.tone },
    ...withRoles(entry, 'citation', 'reason', 'note'),
  ];
  const rows = votes.map(voteRow).filter(({ rank }) => rank !== 'rest');
  return [...blockLines(blocks, width), ...indent(stackRows(rows, width - 2, IN_FULL), '  ')];
}
