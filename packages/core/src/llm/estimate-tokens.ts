import type { Message } from './client.js';

/** Prompt tokens, at four characters a token. */
export function estimateTokens(messages: readonly Message[]): number {
  return Math.ceil(messages.reduce((sum, { content }) => sum + content.length, 0) / 4);
}
