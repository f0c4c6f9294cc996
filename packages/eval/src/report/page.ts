import type { Block } from '@refute/core';
import type { Rate } from '../statistics/intervals.js';

/** An arm, as the plots show it. */
export interface Point {
  arm: string;
  recall: Rate;
  falseAlarm: Rate;
  /** For one item. */
  tokens: number;
}

/** Any report, ready for any format. */
export interface Page {
  head: Block[];
  points: Point[];
  figures: Block[];
  missed: Block[];
  /** For a terminal, where a long list of misses would push the figures off the screen. */
  fewMissed: Block[];
}

const MISSES_IN_BRIEF = 10;

export const heading = (text: string): Block => ({ kind: 'heading', level: 2, text });
export const note = (text: string): Block => ({ kind: 'text', text, tone: 'quiet' });
export const table = (header: string[], rows: string[][]): Block => ({ kind: 'table', header, rows });

/** A labelled line for each text that is there. */
export function labelledLines(texts: Record<string, string | false | undefined>, tone?: 'warning'): Block[] {
  return Object.entries(texts).flatMap(([label, text]) => (text ? { kind: 'text', label, text, tone } : []));
}

/** A titled table, or its first rows alone. Nothing when it has none. */
export function listMisses(title: string, header: string[], rows: string[][], isBrief = false): Block[] {
  if (rows.length === 0) return [];
  const shown = isBrief ? rows.slice(0, MISSES_IN_BRIEF) : rows;
  const more = rows.length - shown.length;
  return [
    heading(title),
    table(header, shown),
    ...(more > 0 ? [note(`And ${more} more. The Markdown, JSON and HTML reports list them all.`)] : []),
  ];
}
