import type { Message } from './client.js';

/** Prompt tokens, at four characters a token, or two and a half where `model` is one of Claude's. */
export function estimateTokens(messages: readonly Message[], model: string = ''): number {
  const charsPerToken = /claude|anthropic/i.test(model) ? 2.5 : 4;
  return Math.ceil(messages.reduce((sum, { content }) => sum + content.length, 0) / charsPerToken);
}
