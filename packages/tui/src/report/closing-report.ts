// What stays in the scrollback. The verdict comes last, where the eye is when a run ends.
import {
  type Block,
  count,
  findingStands,
  oneLine,
  type Report,
  type ReportEntry,
  type ReportView,
  type ReviewFinding,
  standingObjections,
  type Tone,
} from '@refute/core';
import { briefEntry, card, meterReading, rule, spaced } from '../layout/parts.js';
import { fit, wrap } from '../layout/text.js';
import { dim } from '../layout/theme.js';
import { findingAge } from '../rows/finding-look.js';
import { blockLines } from './block-lines.js';
import { fallenFindingLines, findingLines, findingOf } from './finding-lines.js';
import { contestedPanel, verdictBlocks, wholePanel } from './panel-lines.js';
import { panelResult, terminalView } from './terminal-view.js';

export interface ClosingOptions {
  /** How long the run took, if it was watched. */
  elapsedMs?: number;
  /** Leaves out the entries, for when the report went to a file. */
  brief?: boolean;
  /** What the reader can do next, in a line. */
  hint?: string;
}

/** In a longer report, an entry that calls for nothing is only listed. */
const MAX_ENTRIES_IN_FULL = 10;
const MAX_UNFINISHED_LISTED = 5;

const hasFallen = (finding?: ReviewFinding): boolean => finding !== undefined && !findingStands(finding);

function verdictCard(blocks: readonly Block[], tone: Tone, width: number): string[] {
  // A path goes below, unbroken, where it can be copied.
  const paths = blocks.flatMap((block) => (block.kind === 'text' && block.role === 'patch' ? [block] : []));
  const framed = blocks.filter(({ role }) => role !== 'patch');
  return [
    ...card(blockLines(framed, width - 4), width, tone),
    ...paths.map(({ label, text }) => `${dim(label)} ${oneLine(text)}`),
  ];
}

/** A reason that several entries in a row share is given once, under the last. */
function briefLines(
  entries: readonly ReportEntry[],
  width: number,
  limit: number = entries.length,
): string[] {
  const shown = entries.slice(0, limit);
  const lines = shown.flatMap((entry, index) =>
    briefEntry(entry.summary === shown[index + 1]?.summary ? { ...entry, summary: '' } : entry, width),
  );
  const hidden = entries.length - shown.length;
  return hidden > 0
    ? [...lines, dim(fit(`and ${count(hidden, 'more', 'more')} with no verdict`, width))]
    : lines;
}

function sectionLines(
  report: Report,
  { sections, status }: ReportView,
  isWatched: boolean,
  width: number,
): string[] {
  const all = sections.flatMap(({ entries }) => entries);
  const isUnfinished = report.stopped !== undefined || status === 'no-verdict';
  const isBrief = (entry: ReportEntry): boolean => {
    if (report.command === 'review') return false;
    const result = panelResult(entry);
    // An objection that stands is shown whatever the outcome.
    if (result && standingObjections(result.votes).length > 0) return false;
    if (result && entry.blocks.some(({ role }) => role === 'note')) return false;
    if (result?.outcome === 'survived' && !result.reduced) return true;
    if (all.length <= MAX_ENTRIES_IN_FULL || entry.tone === 'bad') return false;
    return entry.tone !== 'warning' || isUnfinished;
  };
  const inFull = (entry: ReportEntry): string[] => {
    const finding = findingOf(entry);
    if (finding && hasFallen(finding)) return fallenFindingLines(finding, width);
    if (finding) return findingLines({ ...entry, finding, age: findingAge(finding, report) }, width);
    const result = panelResult(entry);
    return result ? contestedPanel(result, entry, width) : blockLines(entry.blocks, width);
  };
  const hasScrolledBy = isWatched && !report.stopped && report.command === 'panel';

  const groups = sections.map(({ title = 'Report', entries }) => {
    const brief = (wanted: Tone): ReportEntry[] =>
      entries.filter((entry) => entry.tone === wanted && isBrief(entry));
    const listed = [
      ...briefLines(brief('warning'), width, report.stopped && MAX_UNFINISHED_LISTED),
      ...briefLines([...brief('quiet'), ...(hasScrolledBy ? [] : brief('good'))], width),
    ];
    const full = entries.filter((entry) => !isBrief(entry)).map(inFull);
    const isList =
      entries.every((entry) => hasFallen(findingOf(entry))) || full.every((lines) => lines.length === 1);
    const body = spaced(listed, ...(isList ? [full.flat()] : full));
    return body.length > 0 ? [rule(title, width), '', ...body] : [];
  });
  return spaced(...groups);
}

/** Any report, as lines of at most this width. */
export function closingLines(
  report: Report,
  width: number,
  { elapsedMs, brief, hint }: ClosingOptions,
): string[] {
  const view = terminalView(report);
  const isWatched = elapsedMs !== undefined;
  // A review that was cut short has findings that nobody checked, which its verdict must not hide.
  const stop = report.command === 'review' ? view.foot.filter(({ role }) => role === 'stopped') : [];
  const foot = blockLines(
    view.foot.filter((block) => !stop.includes(block) && (!isWatched || block.role !== 'cost')),
    width,
  );
  const ending = (blocks: readonly Block[]): string[] => [
    ...verdictCard(blocks, view.headline.tone ?? 'quiet', width),
    ...(isWatched ? [meterReading(report.usage, elapsedMs, width)] : []),
    ...wrap(hint ?? '', width).map((line) => dim(line)),
  ];

  const [entry, ...others] = view.sections.flatMap(({ entries }) => entries);
  const result = entry && panelResult(entry);
  if (result && others.length === 0) {
    const verdict = ending([...view.head, ...verdictBlocks(entry)]);
    return ['', ...spaced(wholePanel(result, entry, width), foot, verdict), ''];
  }
  const body = brief ? [] : [sectionLines(report, view, isWatched, width), foot];
  return ['', ...spaced(...body, ending([...view.head, ...stop])), ''];
}
