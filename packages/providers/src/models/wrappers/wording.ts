import { type LLMClient, type NameSetting, RefuteError } from '@refute/core';
import { amendError } from '../common/amend-error.js';

/** Words a client's errors for a frontend, since a report keeps only their text. */
export function withWording(client: LLMClient, name: NameSetting | undefined): LLMClient {
  if (!name) return client;
  return {
    complete: (request) =>
      client.complete(request).catch((thrown) => {
        throw worded(thrown, name);
      }),
  };
}

export function worded(thrown: unknown, name: NameSetting): unknown {
  if (!(thrown instanceof RefuteError)) return thrown;
  const message = thrown.messageFor(name);
  return message === thrown.message ? thrown : amendError(thrown, { word: () => message });
}
