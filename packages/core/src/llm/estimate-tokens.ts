import type { Message } from './client.js';

/** About how many characters make a token. Claude's tokens are much shorter than other models'. */
export function charsPerToken(model: string = ''): number {
  return /claude|anthropic/i.test(model) ? 2.5 : 4;
}

/** Prompt tokens, as `model` would count them. */
export function estimateTokens(messages: readonly Message[], model?: string): number {
  return Math.ceil(messages.reduce((sum, { content }) => sum + content.length, 0) / charsPerToken(model));
}
