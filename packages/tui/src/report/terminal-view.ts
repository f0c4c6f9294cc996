// A report's view for a person at a terminal, without the scores and labels that are there for programs.
import {
  type Block,
  type PanelResult,
  type Report,
  type ReportEntry,
  standingObjections,
  viewReport,
} from '@refute/core';

import { plainOutcome } from '../rows/finding-look.js';

type View = ReturnType<typeof viewReport>;

/** The votes behind an entry, if it is a panel's. */
export function panelResult({ source, blocks }: ReportEntry): PanelResult | undefined {
  return blocks.some(({ role }) => role === 'votes') ? (source as PanelResult) : undefined;
}

function panelHeadline({ outcome, votes, reduced }: PanelResult): string {
  const objections = `${standingObjections(votes).length}/${votes.length} refuters object`;
  return `${outcome.toUpperCase()}: ${objections}${reduced ? ', reduced panel' : ''}`;
}

function plainEntry(entry: ReportEntry): ReportEntry {
  const result = panelResult(entry);
  if (!result) return { ...entry, outcome: plainOutcome(entry) };
  const plain = (block: Block): Block =>
    block.kind === 'heading' && block.role === 'headline' ? { ...block, text: panelHeadline(result) } : block;
  return { ...entry, blocks: entry.blocks.map(plain) };
}

export function terminalView(report: Report): View {
  const view = viewReport(report, 'plain');
  const sections = view.sections.map((section) => ({ ...section, entries: section.entries.map(plainEntry) }));
  // A view with no headline block of its own has that of its only entry.
  const only = view.head.some(({ role }) => role === 'headline') ? undefined : sections[0]?.entries[0];
  const result = only && panelResult(only);
  const headline = result ? { ...view.headline, text: panelHeadline(result) } : view.headline;
  return { ...view, headline, sections };
}
