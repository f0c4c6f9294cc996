import type { LLMRequest, Message, ReplyUsage } from '@refute/core';
import { cacheablePrefix } from '../common/cacheable-prefix.js';
import type { Capabilities, CapName } from './capabilities.js';

/** What a whole reply, or one event of a streamed reply, says. */
export interface ReplyChunk {
  text?: string | undefined;
  /** Why the model stopped. */
  end?: 'done' | 'length' | 'refusal' | 'context' | undefined;
  /** The model's or the provider's reason for a refusal. */
  refusal?: string | undefined;
  usage?: Partial<ReplyUsage> | undefined;
  /** An error in the provider's own shape, although the status was 200. */
  error?: unknown;
}

/** One wire format. Timeouts, errors, refused parameters and checks on a reply are the same for all. */
export interface Dialect {
  /** Follows the base URL. */
  path: string;
  capName: CapName;
  body(request: LLMRequest, capabilities: Capabilities, stream: boolean): object;
  /** Gives nothing for JSON that is no part of a reply. */
  read(json: unknown): ReplyChunk | undefined;
}

export type WireMessage = Message | { role: Message['role']; content: object[] };

/** The messages, with `mark` on a part that ends where the shared prefix does. Unchanged if that is too short to cache. */
export function markSharedPrefix(request: LLMRequest, mark: object): WireMessage[] {
  const prefix = cacheablePrefix(request);
  if (!prefix) return request.messages;
  const at = prefix.length - 1;
  const shared = prefix[at]?.content ?? '';
  return request.messages.map((message, index) => {
    if (index !== at) return message;
    const rest = message.content.slice(shared.length);
    // Anthropic refuses a blank part.
    const content = rest.trim()
      ? [
          { type: 'text', text: shared, ...mark },
          { type: 'text', text: rest },
        ]
      : [{ type: 'text', text: message.content, ...mark }];
    return { role: message.role, content };
  });
}
