// Pieces that the live view, the closing report and the browser share.
import { count, type ReportEntry, type Tone, type Usage } from '@refute/core';
import { cell, fit, indent, pad, widthOf, wrap } from './text.js';
import { accent, bold, dim, mark, PAINT } from './theme.js';

/** The room there is to draw in. */
export interface Room {
  width: number;
  height: number;
}

export const MARGIN = '  ';
/** Longer lines are hard to read. */
const MAX_WIDTH = 116;
const MIN_WIDTH = 16;
const OUTCOME_WIDTH = 'inconclusive'.length;
const WIDE = 70;

export function contentWidth(columns: number): number {
  return Math.max(MIN_WIDTH, Math.min(MAX_WIDTH, columns - 2 * MARGIN.length));
}

/** Lines as text to print, inside the margin. */
export function printed(lines: readonly string[]): string {
  return lines.map((line) => `${line && MARGIN + line}\n`).join('');
}

/** Groups of lines, with a blank line between those that have any. */
export function spaced(...groups: ReadonlyArray<readonly string[]>): string[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index > 0 ? ['', ...group] : group));
}

/** Two columns of lines. The second starts at `offset`. */
export function sideBySide(left: readonly string[], offset: number, right: readonly string[]): string[] {
  const height = Math.max(left.length, right.length);
  return Array.from({ length: height }, (_, row) =>
    (pad(left[row] ?? '', offset) + (right[row] ?? '')).trimEnd(),
  );
}

export function banner(subject: string, width: number): string {
  return `${accent.bold('refute')} ${dim(fit(subject, width - 7))}`;
}

export function quoted(text: string, width: number, maxLines: number): string[] {
  const lines = wrap(text, width - 2, maxLines).map((line) => bold(line));
  return indent(lines, `${accent('┃')} `);
}

export function rule(title: string, width: number, note: string = ''): string {
  const name = fit(title, width - 4);
  const aside = fit(note, width - widthOf(name) - 6);
  const label = aside ? `${bold(name)}  ${aside}` : bold(name);
  return `${label} ${dim('─'.repeat(Math.max(0, width - widthOf(name) - (aside ? widthOf(aside) + 3 : 1))))}`;
}

/** A frame around lines that are at most `width - 4` wide. */
export function card(lines: readonly string[], width: number, tone: Tone): string[] {
  const paint = PAINT[tone];
  const edge = '─'.repeat(width - 2);
  const body = lines.map((line) => `${paint('│')} ${pad(line, width - 4)} ${paint('│')}`);
  return [paint(`╭${edge}╮`), ...body, paint(`╰${edge}╯`)];
}

/** An entry's outcome and title, and under them why, unless all is well. */
export function briefEntry({ outcome, tone, title, summary }: ReportEntry, width: number): string[] {
  const word =
    width < WIDE ? pad(fit(outcome, OUTCOME_WIDTH), 'confirmed'.length) : cell(outcome, OUTCOME_WIDTH);
  const prefix = `${mark(tone)} ${PAINT[tone](word)}  `;
  const inset = width < WIDE ? 2 : OUTCOME_WIDTH + 4;
  const why = tone === 'good' ? [] : wrap(summary, width - inset, 2).map((line) => dim(line));
  return [prefix + fit(title, width - widthOf(word) - 4), ...indent(why, ' '.repeat(inset))];
}

/** `local:/models/tiny.gguf` and `vendor/tiny` are both `tiny`. */
export function shortModel(model: string): string {
  return model.replace(/^(?:local:|.*[/\\])+/, '').replace(/\.gguf$/, '') || model;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Time, tokens and cost. The count of calls is the first to go where there is no room. */
export function meterReading(usage: Usage, elapsedMs: number, width: number): string {
  const { calls, promptTokens, completionTokens, costUsd } = usage;
  const time = duration(elapsedMs);
  const spent = [
    count(promptTokens + completionTokens, 'token'),
    ...(costUsd === undefined ? [] : [`$${costUsd.toFixed(4)}`]),
  ];
  const full = [time, count(calls, 'call'), ...spent].join(' · ');
  return dim(fit(full.length <= width ? full : [time, ...spent].join(' · '), width));
}
