import { warning } from '@actions/core';
import { inertText, oneLine } from '@refute/core';

/** GitHub cuts an annotation at 4,096 characters. */
const MAX_LINE_LENGTH = 4000;

/** Takes the step's keys out of a text. */
export type Redact = (text: string) => string;

/** Untrusted text as one line that the runner does not act on. */
export function logLine(text: string): string {
  return inertText(oneLine(text, MAX_LINE_LENGTH));
}

export function warn(text: string): void {
  warning(logLine(text), { title: 'refute' });
}
