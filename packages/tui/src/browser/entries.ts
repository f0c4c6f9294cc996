// What the browser lists, for any report.
import {
  type Block,
  formatLocation,
  type Report,
  type ReportEntry,
  type ReportView,
  type ReviewFinding,
  type Tone,
} from '@refute/core';
import { findingOf } from '../report/finding-lines.js';
import { findingAge, findingLook } from '../rows/finding-look.js';
import { ALL } from './browsing.js';

export interface ListEntry extends ReportEntry {
  finding?: ReviewFinding;
  /** `new` or `open`, in a review that remembers the last. */
  age?: string;
  /** At the end of its row. */
  place?: string;
}

export interface Tab {
  name: string;
  amount: number;
  entries: ListEntry[];
}

const TAB_ORDER: Tone[] = ['bad', 'warning', 'good', 'quiet'];

function listEntry(entry: ReportEntry, report: Report): ListEntry {
  const finding = findingOf(entry);
  if (!finding) return entry;
  const age = findingAge(finding, report);
  const place = formatLocation(finding.location);
  return { ...entry, ...findingLook(finding, entry.tone), title: finding.title, finding, age, place };
}

function wordsOf(block: Block): string[] {
  if (block.kind === 'details') return block.blocks.flatMap(wordsOf);
  return block.kind === 'table' ? block.rows.flat() : [block.text];
}

/** Whether each word of the query is somewhere in the entry, in any letter case. */
function matches({ outcome, title, summary, place, blocks, finding }: ListEntry, query: string): boolean {
  const words = query.toLowerCase().split(' ').filter(Boolean);
  if (words.length === 0) return true;
  const own = finding
    ? [finding.id, finding.severity, finding.quote, finding.explanation, finding.trigger]
    : [];
  const text = [outcome, title, summary, place, ...own, ...blocks.flatMap(wordsOf)].join('\n').toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Everything that the query finds, closed by what concerns the whole run; then a tab for each outcome, the worst first. */
export function tabsOf(report: Report, { head, sections, foot }: ReportView, query: string): [Tab, ...Tab[]] {
  const all = sections.flatMap((section) => section.entries).map((entry) => listEntry(entry, report));
  const found = all.filter((entry) => matches(entry, query));
  const wholeRun: ListEntry = {
    outcome: 'summary',
    tone: 'quiet',
    title: 'The whole run',
    summary: '',
    blocks: [...head, ...foot],
  };
  const worstFirst = all.toSorted((a, b) => TAB_ORDER.indexOf(a.tone) - TAB_ORDER.indexOf(b.tone));
  const names = new Set([
    ...all.flatMap(({ age }) => age ?? []).sort(),
    ...worstFirst.map(({ outcome }) => outcome),
  ]);
  const filtered = [...names].map((name) => {
    const entries = found.filter(({ outcome, age }) => outcome === name || age === name);
    return { name, amount: entries.length, entries };
  });
  return [{ name: ALL, amount: found.length, entries: query ? found : [...found, wholeRun] }, ...filtered];
}
