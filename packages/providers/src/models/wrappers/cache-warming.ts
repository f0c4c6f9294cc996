import type { LLMClient } from '@refute/core';
import { cacheablePrefix } from '../common/cacheable-prefix.js';
import type { ConnectionRequest, ModelConnection } from '../common/provider.js';
import { unlessAborted } from '../common/waiting.js';

/** Prefixes to remember. A target's calls come close together, and a provider's cache lasts minutes. */
const REMEMBERED = 64;

/** Sends one call of a shared prefix ahead, so that the others read it from the provider's cache. */
export function withCacheWarming(connection: ModelConnection): LLMClient {
  if (!connection.cachesOnceBegun) return connection;
  const begun = new Map<string, Promise<void>>();
  return {
    async complete(request) {
      const prefix = cacheablePrefix(request);
      if (!prefix) return connection.complete(request);
      const key = JSON.stringify([request.schema.name, prefix]);
      const warming = begun.get(key);
      if (warming) {
        await unlessAborted(() => warming, request.signal);
        return connection.complete(request);
      }
      let onBegin = (): void => {};
      const beginning = new Promise<void>((resolve) => {
        onBegin = resolve;
      });
      begun.set(key, beginning);
      if (begun.size > REMEMBERED) begun.delete(begun.keys().next().value ?? '');
      const first: ConnectionRequest = { ...request, onBegin };
      return connection.complete(first).finally(onBegin);
    },
  };
}
