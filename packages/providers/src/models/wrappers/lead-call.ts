import type { LLMClient, LLMRequest, Message } from '@refute/core';
import type { ModelConnection } from '../provider.js';
import { unlessAborted } from './waiting.js';

/** 1,024 tokens: no provider caches a shorter prefix. */
const SHORTEST_CACHED_CHARS = 4096;
/** Prefixes to remember. A target's calls come close together, and a provider's cache lasts minutes. */
const REMEMBERED = 64;

export interface LeadRequest extends LLMRequest {
  /** Called when the model has read the prompt, which is before any text if it thinks first. */
  onBegin?: () => void;
}

/** The messages up to where `sharedChars` ends, if they are long enough for a provider to cache. */
export function cacheablePrefix({ messages, sharedChars }: LLMRequest): Message[] | undefined {
  const at = messages.findIndex(({ role }) => role === 'user');
  const content = messages[at]?.content.slice(0, sharedChars ?? 0);
  if (!content) return undefined;
  const prefix: Message[] = [...messages.slice(0, at), { role: 'user', content }];
  return prefix.reduce((sum, each) => sum + each.content.length, 0) >= SHORTEST_CACHED_CHARS
    ? prefix
    : undefined;
}

/** Sends one call of a shared prefix ahead, so that the others read it from the provider's cache. */
export function withLeadCall(connection: ModelConnection): LLMClient {
  if (!connection.cachesOnceBegun) return connection;
  const begun = new Map<string, Promise<void>>();
  return {
    async complete(request) {
      const prefix = cacheablePrefix(request);
      if (!prefix) return connection.complete(request);
      const key = JSON.stringify([request.schema.name, prefix]);
      const lead = begun.get(key);
      if (lead) {
        await unlessAborted(() => lead, request.signal);
        return connection.complete(request);
      }
      let onBegin = (): void => {};
      const beginning = new Promise<void>((resolve) => {
        onBegin = resolve;
      });
      begun.set(key, beginning);
      if (begun.size > REMEMBERED) begun.delete(begun.keys().next().value ?? '');
      const leading: LeadRequest = { ...request, onBegin };
      return connection.complete(leading).finally(onBegin);
    },
  };
}
