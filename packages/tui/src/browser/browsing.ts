// What a key does in the browser. Nothing here draws or acts.
import type { ReviewFinding } from '@refute/core';
import { typed } from './keys.js';

export interface Browsing {
  /** The outcome that the list is filtered by. */
  tab: string;
  entry: number;
  /** Lines of the detail that are above its pane. */
  scroll: number;
  query: string;
  reason: string;
  /** Which of the two is being typed. */
  typing?: 'query' | 'reason';
  /** What the reason is for. */
  dismissing?: ReviewFinding;
  /** Stands in for the keys, until the next is pressed. */
  message?: string;
}

/** What the screen allows at the moment. */
export interface Bounds {
  tabs: readonly string[];
  entries: number;
  page: number;
  maxScroll: number;
}

export const ALL = 'all';
export const START: Browsing = { tab: ALL, entry: 0, scroll: 0, query: '', reason: '' };
const TOP = { entry: 0, scroll: 0 };

const clamp = (value: number, max: number): number => Math.max(0, Math.min(max, value));

function pressWhileTyping(state: Browsing, key: string): Browsing {
  if (key === 'return') return { ...state, typing: undefined };
  if (state.typing === 'reason')
    return key === 'escape'
      ? { ...state, typing: undefined }
      : { ...state, reason: typed(state.reason, key) };
  if (key === 'escape') return { ...state, ...TOP, typing: undefined, query: '' };
  return { ...state, ...TOP, query: typed(state.query, key) };
}

export function press(state: Browsing, key: string, { tabs, entries, page, maxScroll }: Bounds): Browsing {
  if (state.typing) return pressWhileTyping(state, key);
  const current = clamp(state.entry, entries - 1);
  const select = (entry: number): Browsing => ({ ...state, entry: clamp(entry, entries - 1), scroll: 0 });
  const scroll = (by: number): Browsing => ({ ...state, scroll: clamp(state.scroll + by, maxScroll) });
  const turn = (by: number): Browsing => {
    const index = (Math.max(0, tabs.indexOf(state.tab)) + by) % tabs.length;
    return { ...state, ...TOP, tab: tabs.at(index) ?? ALL };
  };
  const actions: Array<[string[], () => Browsing]> = [
    [['upArrow', 'k', 'p', 'N'], () => select(current - 1)],
    [['downArrow', 'j', 'n'], () => select(current + 1)],
    [['home', 'g'], () => select(0)],
    [['end', 'G'], () => select(entries - 1)],
    [['pageUp', 'b'], () => scroll(-page)],
    [['pageDown', ' '], () => scroll(page)],
    [['tab', 'rightArrow', 'f', 'l'], () => turn(1)],
    [['leftArrow', 'h'], () => turn(-1)],
    [['/'], () => ({ ...state, ...TOP, typing: 'query', query: '' })],
    [['escape'], () => ({ ...state, ...TOP, query: '' })],
  ];
  const action = actions.find(([keys]) => keys.includes(key))?.[1];
  return action ? action() : state;
}
