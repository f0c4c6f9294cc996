import type { LLMRequest, Message } from '@refute/core';

/** 1,024 tokens: no provider caches a shorter prefix. */
const SHORTEST_CACHED_CHARS = 4096;

/** The messages up to where `sharedChars` ends, if they are long enough for a provider to cache. */
export function cacheablePrefix({ messages, sharedChars }: LLMRequest): Message[] | undefined {
  const at = messages.findIndex(({ role }) => role === 'user');
  const content = messages[at]?.content.slice(0, sharedChars ?? 0);
  if (!content) return undefined;
  const prefix: Message[] = [...messages.slice(0, at), { role: 'user', content }];
  return isCacheable(prefix) ? prefix : undefined;
}

export function isCacheable(messages: readonly Message[]): boolean {
  return messages.reduce((sum, { content }) => sum + content.length, 0) >= SHORTEST_CACHED_CHARS;
}
