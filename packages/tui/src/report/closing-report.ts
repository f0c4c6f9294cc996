// What stays in the scrollback. The verdict comes last, where the eye is when a run ends.
import {
  type Block,
  oneLine,
  type PanelResult,
  type Report,
  type ReportEntry,
  type ReportView,
  type Tone,
  viewReport,
} from '@refute/core';
import {
  briefEntry,
  card,
  contentWidth,
  meterReading,
  printed,
  quoted,
  rule,
  spaced,
} from '../layout/parts.js';
import { dim } from '../layout/theme.js';
import { stackRows } from '../run/row-list.js';
import { voteRow } from '../run/seat-row.js';
import { blockLines } from './block-lines.js';

export interface ClosingOptions {
  /** How long the run took. */
  elapsedMs?: number;
  /** Leaves out the entries, for when the report went to a file. */
  brief?: boolean;
}

/** In a longer report, an entry that calls for nothing is only listed. */
const MAX_ENTRIES_IN_FULL = 10;
const TARGET_LABELS = /^(?:Claim|Diff|Finding)$/;

const hasLabel = (block: Block, pattern: RegExp): boolean =>
  block.kind === 'text' && pattern.test(block.label ?? '');

function verdictCard(blocks: readonly Block[], width: number): string[] {
  const [heading] = blocks;
  if (heading?.kind !== 'heading') return blockLines(blocks, width);
  // A path goes below, unbroken, where it can be copied.
  const paths = blocks.flatMap((block) => (block.kind === 'text' && block.label === 'Patch' ? [block] : []));
  const framed = blockLines(
    blocks.filter((block) => !hasLabel(block, /^Patch$/)),
    width - 4,
  );
  return [
    ...card(framed, width, heading.tone ?? 'quiet'),
    ...paths.map(({ label, text }) => `${dim(label)} ${oneLine(text)}`),
  ];
}

/** A reason that several entries in a row share is given once, under the last. */
function briefLines(entries: readonly ReportEntry[], width: number): string[] {
  return entries.flatMap((entry, index) =>
    briefEntry(entry.summary === entries[index + 1]?.summary ? { ...entry, summary: '' } : entry, width),
  );
}

function sectionLines({ sections, status }: ReportView, isStopped: boolean, width: number): string[] {
  const isLong = sections.flatMap(({ entries }) => entries).length > MAX_ENTRIES_IN_FULL;
  const isUnfinished = isStopped || status === 'no-verdict';
  const briefTones: Tone[] = !isLong ? [] : isUnfinished ? ['warning', 'quiet', 'good'] : ['quiet', 'good'];
  const groups = sections
    .filter(({ entries }) => entries.length > 0)
    .map(({ title = 'Report', entries }) => {
      const brief = briefTones.flatMap((wanted) => entries.filter(({ tone }) => tone === wanted));
      const full = entries
        .filter(({ tone }) => !briefTones.includes(tone))
        .map(({ blocks }) => blockLines(blocks, width));
      const isList = full.every((lines) => lines.length === 1);
      return spaced([rule(title, width)], briefLines(brief, width), ...(isList ? [full.flat()] : full));
    });
  return spaced(...groups);
}

/** The panel as it was watched, with every vote in. */
function settledPanel({ target, votes }: PanelResult, title: string, width: number): string[] {
  return spaced(
    quoted(title || target.title, width, 4),
    stackRows(votes.map(voteRow), width, [4, 2], { airy: true }),
  );
}

export function closingLines(report: Report, width: number, { elapsedMs, brief }: ClosingOptions): string[] {
  const view = viewReport(report);
  const [only] = view.sections[0]?.entries ?? [];
  const isOnePanel = report.command === 'panel' && !('estimate' in report) && report.results.length === 1;
  const result = isOnePanel ? report.results[0] : undefined;
  const foot = view.foot.filter((block) => elapsedMs === undefined || !hasLabel(block, /^Cost$/));
  const reading = elapsedMs === undefined ? [] : [meterReading(report.usage, elapsedMs, width)];

  if (result && only) {
    // The rows already say what the table of votes and the remarks after it do.
    const table = only.blocks.findIndex(({ kind }) => kind === 'table');
    const verdict = only.blocks.slice(0, table).filter((block) => !hasLabel(block, TARGET_LABELS));
    const ending = [...verdictCard([...view.head, ...verdict], width), ...reading];
    return ['', ...spaced(settledPanel(result, only.title, width), blockLines(foot, width), ending), ''];
  }
  const body = brief
    ? []
    : [sectionLines(view, report.stopped !== undefined, width), blockLines(foot, width)];
  return ['', ...spaced(...body, [...verdictCard(view.head, width), ...reading]), ''];
}

/** Any report, as text for a terminal of this many columns. */
export function renderClosingReport(report: Report, columns: number, options: ClosingOptions = {}): string {
  return printed(closingLines(report, contentWidth(columns), options));
}
