import type { LLMRequest } from '@refute/core';
import * as z from 'zod/mini';
import type { Capabilities } from '../http/capabilities.js';
import type { Dialect, ReplyChunk } from '../http/dialect.js';
import { amount, lenient } from '../http/lenient.js';
import { withCacheMarks } from './cache-marks.js';

export const anthropicMessages: Dialect = { path: '/v1/messages', capName: 'max_tokens', body, read };

function body(request: LLMRequest, capabilities: Capabilities, stream: boolean): object {
  const messages = capabilities.dropped.includes('cache_marks')
    ? request.messages
    : withCacheMarks(request, { cache_control: { type: 'ephemeral' } });
  return {
    model: request.model,
    max_tokens: capabilities.cap,
    system: request.messages.find(({ role }) => role === 'system')?.content,
    messages: messages.filter(({ role }) => role !== 'system'),
    ...(capabilities.format === 'json_schema' && {
      output_config: { format: { type: 'json_schema', schema: request.schema.schema } },
    }),
    ...(stream && { stream }),
  };
}

const text = lenient(z.string());
const Usage = z.object({
  input_tokens: amount,
  cache_creation_input_tokens: amount,
  cache_read_input_tokens: amount,
  output_tokens: amount,
});
const ContentBlock = z.object({ type: text, text });
const stop = { stop_reason: text, stop_details: lenient(z.object({ category: text })) };
// A whole message, or any event of a stream.
const Event = z.object({
  content: lenient(z.array(ContentBlock)),
  ...stop,
  usage: lenient(Usage),
  message: lenient(z.object({ usage: lenient(Usage) })),
  delta: lenient(z.object({ type: text, text, ...stop })),
  error: z.optional(z.unknown()),
});

const ENDS = new Map<string, ReplyChunk['end']>([
  ['end_turn', 'done'],
  ['stop_sequence', 'done'],
  ['max_tokens', 'length'],
  ['schema_enforcement_failed', 'off-schema'],
  ['model_context_window_exceeded', 'context'],
]);

function read(json: unknown): ReplyChunk | undefined {
  const event = Event.safeParse(json).data;
  if (event?.error) return { error: event.error };
  if (!event || !(event.content ?? event.message ?? event.delta)) return undefined;
  const { stop_reason: reason, stop_details: details } = event.delta ?? event;
  const end = reason ? (ENDS.get(reason) ?? 'refusal') : undefined;
  const blocks = event.content ?? (event.delta && [event.delta]);
  const usage = event.usage ?? event.message?.usage;
  return {
    text: blocks
      ?.map((block) => (block.type === 'text' || block.type === 'text_delta' ? block.text : ''))
      .join(''),
    end,
    refusal: end === 'refusal' ? (details?.category ?? reason) : undefined,
    usage: usage && readUsage(usage),
  };
}

function readUsage(usage: z.infer<typeof Usage>): ReplyChunk['usage'] {
  const cachedTokens = usage.cache_read_input_tokens ?? 0;
  return {
    promptTokens: (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + cachedTokens,
    cachedTokens,
    completionTokens: usage.output_tokens ?? 0,
  };
}
