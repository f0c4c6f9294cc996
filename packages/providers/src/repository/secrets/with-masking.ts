import type { LLMClient, Message } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { maskSecrets } from './mask-secrets.js';

/** The last net: masks every message, wherever its text came from. It goes outside caches and batch files. */
export function withMasking(client: LLMClient, env?: Environment): LLMClient {
  // Each turn repeats the conversation so far, and each refuter the same change.
  const known = new Map<string, Promise<string>>();
  const mask = (text: string): Promise<string> => {
    const masked = known.get(text) ?? maskSecrets(text, env);
    known.set(text, masked);
    return masked;
  };

  return {
    async complete(request) {
      const messages: Message[] = [];
      for (const message of request.messages)
        messages.push({ ...message, content: await mask(message.content) });
      const first = request.messages.find(({ role }) => role === 'user')?.content ?? '';
      if (!request.sharedChars || (await mask(first)) === first)
        return client.complete({ ...request, messages });
      const shared = await mask(first.slice(0, request.sharedChars));
      return client.complete({ ...request, messages, sharedChars: shared.length });
    },
  };
}
