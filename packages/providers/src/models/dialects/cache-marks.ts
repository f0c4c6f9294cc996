import { createHash } from 'node:crypto';
import type { LLMRequest, Message } from '@refute/core';
import { cacheablePrefix, isCacheable } from '../common/cacheable-prefix.js';

type WireMessage = Message | { role: Message['role']; content: object[] };

/**
 * The messages, with `mark` wherever a later call will find its start cached: where the shared prefix ends, and where
 * a conversation's last two turns do. That is three marks at most. The same array if there is none.
 */
export function withCacheMarks(request: LLMRequest, mark: object): WireMessage[] {
  const { messages } = request;
  const prefix = cacheablePrefix(request) ?? [];
  const turnEnds = turnsToMark(request);
  if (prefix.length + turnEnds.length === 0) return messages;

  return messages.map(({ role, content }, index) => {
    const shared = index === prefix.length - 1 ? (prefix[index]?.content ?? '') : '';
    const endsTurn = turnEnds.includes(index);
    if (!shared && !endsTurn) return { role, content };
    const rest = content.slice(shared.length);
    // Anthropic refuses a blank part.
    if (!shared || !rest.trim()) return { role, content: [textPart(content, mark)] };
    return { role, content: [textPart(shared, mark), textPart(rest, endsTurn ? mark : {})] };
  });
}

/** The last turn is marked to be written, and the one before it to be read. Writing costs extra, so a lone call has none. */
function turnsToMark({ messages, schema }: LLMRequest): number[] {
  const userTurns = messages.flatMap(({ role }, index) => (role === 'user' ? [index] : []));
  const mayGoOn = userTurns.length > 1 || schema.schema.properties?.lookups !== undefined;
  if (!mayGoOn) return [];
  return userTurns.slice(-2).filter((index) => isCacheable(messages.slice(0, index + 1)));
}

const textPart = (text: string, mark: object): object => ({ type: 'text', text, ...mark });

/** The same for calls that start alike, so that the provider sends them to the machine that holds their cache. */
export function promptCacheKey({ messages, schema, sharedChars }: LLMRequest): string {
  const opening = messages.find(({ role }) => role === 'user')?.content.slice(0, sharedChars);
  return createHash('sha256').update(`${schema.name}\n${opening}`).digest('hex').slice(0, 32);
}
