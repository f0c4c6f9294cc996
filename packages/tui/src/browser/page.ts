// What the browser shows in a given state, and where.
import { findingStands, type Report } from '@refute/core';
import type { Room } from '../layout/parts.js';
import { dim } from '../layout/theme.js';
import type { WindowSize } from '../layout/use-window-size.js';
import { blockLines } from '../report/block-lines.js';
import { findingDetail } from '../report/finding-lines.js';
import { terminalView } from '../report/terminal-view.js';
import type { Browsing } from './browsing.js';
import { type ListEntry, type Tab, tabsOf } from './entries.js';

const SIDE_BY_SIDE_COLUMNS = 100;
const MAX_LIST_WIDTH = 64;
/** The title, the tabs, two rules, the keys, and the row that stays free. */
const CHROME_ROWS = 6;

interface Panes {
  beside: boolean;
  list: Room;
  detail: Room;
}

export interface Page extends Panes {
  headline: string;
  tabs: Tab[];
  tab: Tab;
  selected: number;
  entry: ListEntry | undefined;
  isDismissible: boolean;
  /** The whole detail, and how much of it is above its pane. */
  text: string[];
  scroll: number;
}

/** A long list goes beside the detail in a wide window. In a review that room is for the code, so it stays above. */
function panes({ width, height }: Room, entries: number, isReview: boolean): Panes {
  if (width >= SIDE_BY_SIDE_COLUMNS && entries > 3 && !isReview) {
    const list = { width: Math.min(MAX_LIST_WIDTH, Math.floor(width * 0.4)), height };
    return { beside: true, list, detail: { width: width - list.width - 3, height } };
  }
  const list = { width, height: Math.max(1, Math.min(entries, Math.floor(height / (isReview ? 4 : 3)))) };
  return { beside: false, list, detail: { width, height: Math.max(1, height - list.height - 1) } };
}

function detailLines(entry: ListEntry | undefined, room: Room): string[] {
  if (!entry) return [dim('Nothing found.')];
  const { finding, blocks } = entry;
  return finding ? findingDetail({ ...entry, finding }, room) : blockLines(blocks, room.width, true);
}

/** Gives the page for each state of one report in one window. The last search and detail are kept, as both are slow. */
export function pager(report: Report, { columns, rows }: WindowSize): (state: Browsing) => Page {
  const view = terminalView(report);
  const room = { width: columns - 2, height: Math.max(1, rows - CHROME_ROWS) };
  let search = { query: '', tabs: tabsOf(report, view, '') };
  const layout = panes(room, search.tabs[0].entries.length, report.command === 'review');
  let detail: { entry: ListEntry | undefined; text: string[] } | undefined;

  return (state) => {
    if (state.query !== search.query)
      search = { query: state.query, tabs: tabsOf(report, view, state.query) };
    const { tabs } = search;
    const tab = tabs.find(({ name }) => name === state.tab) ?? tabs[0];
    const selected = Math.max(0, Math.min(state.entry, tab.entries.length - 1));
    const entry = tab.entries[selected];
    if (!detail || detail.entry !== entry) detail = { entry, text: detailLines(entry, layout.detail) };
    const { text } = detail;
    const scroll = Math.max(0, Math.min(state.scroll, text.length - layout.detail.height));
    const isDismissible = entry?.finding !== undefined && findingStands(entry.finding);
    return {
      ...layout,
      headline: view.headline.text,
      tabs,
      tab,
      selected,
      entry,
      isDismissible,
      text,
      scroll,
    };
  };
}
