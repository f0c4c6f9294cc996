import type { Message } from '@refute/core';

/** No model has a smaller context. A lower count is a placeholder, or leaves out a cached prefix. */
const SMALLEST_CONTEXT = 1024;
/** A shorter prompt fits the smallest default context in use, 4,096 tokens. */
const SHORTEST_AT_RISK = 12_000;
/** Prose runs at four or five characters a token, and code at fewer. */
const IMPLAUSIBLE_CHARS_PER_TOKEN = 7;

/** Whether a server counted so few tokens that it cannot have read the whole prompt. */
export function promptWasCut(messages: readonly Message[], counted: number): boolean {
  if (counted < SMALLEST_CONTEXT) return false;
  const limit = Math.max(SHORTEST_AT_RISK, counted * IMPLAUSIBLE_CHARS_PER_TOKEN);
  const exceeds = (measure: (text: string) => number): boolean =>
    messages.reduce((sum, { content }) => sum + measure(content), 0) > limit;
  // Indentation and rules such as ===== really do take few tokens.
  return (
    exceeds((text) => text.length) && exceeds((text) => text.replace(/\s{2,}|[-=_*#/.~+]{2,}/g, ' ').length)
  );
}
