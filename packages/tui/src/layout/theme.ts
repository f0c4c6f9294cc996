// Only the terminal's own palette is used, and only on marks and single words, so any background will do.
import type { Tone } from '@refute/core';
import { Chalk, type ChalkInstance } from 'chalk';

const chalk = new Chalk({ level: process.env.NO_COLOR ? 0 : 1 });

export const { bold, dim, italic, inverse, strikethrough } = chalk;
export const accent: ChalkInstance = chalk.magenta;

export const PAINT: Record<Tone, ChalkInstance> = {
  good: chalk.green,
  bad: chalk.red,
  warning: chalk.yellow,
  quiet: chalk.dim,
};

const MARKS: Record<Tone, string> = { good: '✓', bad: '✗', warning: '!', quiet: '–' };
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SPINNER_STEP_MS = 100;

export function mark(tone: Tone): string {
  return PAINT[tone].bold(MARKS[tone]);
}

export function spinner(now: number): string {
  return accent(SPINNER[Math.floor(now / SPINNER_STEP_MS) % SPINNER.length]);
}

export function badge(word: string, tone: Tone): string {
  return (tone === 'quiet' ? inverse : PAINT[tone].inverse).bold(` ${MARKS[tone]} ${word} `);
}

/** `share` is from 0 to 1. */
export function meter(share: number, width: number, paint: ChalkInstance): string {
  const filled = Math.round(Math.min(1, Math.max(0, share)) * width);
  return paint('━'.repeat(filled)) + dim('─'.repeat(width - filled));
}
