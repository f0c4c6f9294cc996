// What the browser lists, and what each key does to the reader's cursor in it.
import type { ReportEntry, ReportView, Tone } from '@refute/core';
import type { Key } from 'ink';

export interface Tab {
  name: string;
  amount: number;
  entries: ReportEntry[];
}

export interface Cursor {
  tab: number;
  entry: number;
  /** Lines of the detail that are above its pane. */
  scroll: number;
}

export type Move =
  'up' | 'down' | 'first' | 'last' | 'page-up' | 'page-down' | 'next-tab' | 'previous-tab' | 'quit';

const TAB_ORDER: Tone[] = ['bad', 'warning', 'good', 'quiet'];
const MOVE_BY_LETTER: Record<string, Move> = {
  k: 'up',
  j: 'down',
  g: 'first',
  G: 'last',
  b: 'page-up',
  ' ': 'page-down',
  f: 'next-tab',
  l: 'next-tab',
  h: 'previous-tab',
  q: 'quit',
};
const MOVE_BY_KEY: Array<[keyof Key, Move]> = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['home', 'first'],
  ['end', 'last'],
  ['pageUp', 'page-up'],
  ['pageDown', 'page-down'],
  ['tab', 'next-tab'],
  ['rightArrow', 'next-tab'],
  ['leftArrow', 'previous-tab'],
  ['escape', 'quit'],
];

/** Letters typed quickly arrive together. */
export function movesFor(input: string, key: Key): Move[] {
  const named = MOVE_BY_KEY.find(([name]) => key[name]);
  if (key.ctrl) return [];
  return named ? [named[1]] : [...input].flatMap((letter) => MOVE_BY_LETTER[letter] ?? []);
}

/** Everything, closed by what concerns the whole run; then a tab for each outcome, the worst first. */
export function tabsOf({ head, sections, foot }: ReportView): Tab[] {
  const entries = sections.flatMap((section) => section.entries);
  const blocks = [...head, ...foot];
  const summary: ReportEntry = {
    outcome: 'summary',
    tone: 'quiet',
    title: 'The whole run',
    summary: '',
    blocks,
  };
  const worstFirst = entries.toSorted((a, b) => TAB_ORDER.indexOf(a.tone) - TAB_ORDER.indexOf(b.tone));
  const byOutcome = [...new Set(worstFirst.map(({ outcome }) => outcome))].map((name) => {
    const having = entries.filter(({ outcome }) => outcome === name);
    return { name, amount: having.length, entries: having };
  });
  return [{ name: 'all', amount: entries.length, entries: [...entries, summary] }, ...byOutcome];
}

export function move(
  cursor: Cursor,
  step: Move,
  tabs: readonly Tab[],
  pane: { page: number; maxScroll: number },
): Cursor {
  const last = (tabs[cursor.tab]?.entries.length ?? 1) - 1;
  const select = (entry: number): Cursor => ({
    ...cursor,
    entry: Math.max(0, Math.min(last, entry)),
    scroll: 0,
  });
  const turn = (by: number): Cursor => ({
    tab: (cursor.tab + by + tabs.length) % tabs.length,
    entry: 0,
    scroll: 0,
  });
  const scroll = (by: number): Cursor => ({
    ...cursor,
    scroll: Math.max(0, Math.min(pane.maxScroll, cursor.scroll + by)),
  });
  const results: Record<Move, Cursor> = {
    up: select(cursor.entry - 1),
    down: select(cursor.entry + 1),
    first: select(0),
    last: select(last),
    'page-up': scroll(-pane.page),
    'page-down': scroll(pane.page),
    'next-tab': turn(1),
    'previous-tab': turn(-1),
    quit: cursor,
  };
  return results[step];
}
