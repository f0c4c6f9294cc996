import type { LLMRequest } from '@refute/core';
import * as z from 'zod/mini';
import type { Capabilities, CapName } from '../http/capabilities.js';
import type { Dialect, ReplyChunk } from '../http/dialect.js';
import { amount, lenient } from '../http/lenient.js';
import { promptCacheKey, withCacheMarks } from './cache-marks.js';

export interface ChatOptions {
  capName?: CapName;
  /** Put on the content part where a prefix to cache ends. */
  cacheMark?: object;
  /** Fields of the body that go with the mark. */
  cacheFields?: object;
  /** Whether to send OpenAI's `prompt_cache_key`. */
  keysCache?: boolean;
  /** OpenRouter's plug-in settings. */
  plugins?: object[];
}

/** OpenAI's Chat Completions, which most servers speak. */
export function chatCompletions(options: ChatOptions = {}): Dialect {
  return {
    path: '/chat/completions',
    followsVersion: true,
    capName: options.capName ?? 'max_tokens',
    body: (request, capabilities, stream) => chatBody(request, capabilities, stream, options),
    read: readChat,
  };
}

function chatBody(
  request: LLMRequest,
  capabilities: Capabilities,
  stream: boolean,
  options: ChatOptions,
): object {
  const { format, cap, capNames, dropped } = capabilities;
  const mark = dropped.includes('cache_marks') ? undefined : options.cacheMark;
  const messages = mark ? withCacheMarks(request, mark) : request.messages;
  const { name, schema } = request.schema;
  return {
    model: request.model,
    messages,
    ...(messages !== request.messages && options.cacheFields),
    ...(options.keysCache && !dropped.includes('cache_key') && { prompt_cache_key: promptCacheKey(request) }),
    ...(format === 'json_schema' && {
      response_format: { type: format, json_schema: { name, strict: true, schema } },
    }),
    ...(format === 'json_object' && { response_format: { type: format } }),
    ...(capNames[0] && { [capNames[0]]: cap }),
    ...(stream && { stream }),
    ...(stream && !dropped.includes('stream_options') && { stream_options: { include_usage: true } }),
    ...(!dropped.includes('plugins') && { plugins: options.plugins }),
  };
}

const text = lenient(z.string());
const ChatMessage = lenient(
  z.object({
    content: lenient(z.union([z.string(), z.array(z.object({ type: text, text }))])),
    refusal: text,
    reasoning: text,
    reasoning_content: text,
  }),
);
const Choice = z.object({
  message: ChatMessage,
  delta: ChatMessage,
  finish_reason: text,
  error: z.optional(z.unknown()),
});
const Usage = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  prompt_tokens_details: lenient(z.object({ cached_tokens: amount })),
  prompt_cache_hit_tokens: amount,
  cost: amount,
});
const Chat = z.object({
  choices: lenient(z.array(Choice)),
  usage: lenient(Usage),
  error: z.optional(z.unknown()),
});

const ENDS = new Map<string, ReplyChunk['end']>([
  ['length', 'length'],
  ['max_tokens', 'length'],
  ['model_length', 'context'],
  ['model_context_window_exceeded', 'context'],
  ['schema_enforcement_failed', 'off-schema'],
  ['content_filter', 'refusal'],
  ['refusal', 'refusal'],
  ['safety', 'refusal'],
  ['recitation', 'refusal'],
]);

export function readChat(json: unknown): ReplyChunk | undefined {
  const chat = Chat.safeParse(json).data;
  const choice = chat?.choices?.[0];
  // Gemini adds a detail: "content_filter: RECITATION".
  const reason = choice?.finish_reason?.toLowerCase().match(/\w+/)?.[0];
  const error = chat?.error || choice?.error || (reason === 'error' && 'the model failed partway');
  if (error) return { error };
  const usage = chat?.usage && readUsage(chat.usage);
  if (!choice) return usage && { usage };
  const { content = '', refusal, reasoning, reasoning_content } = choice.message ?? choice.delta ?? {};
  const end = reason ? (ENDS.get(reason) ?? 'done') : undefined;
  const filter = end === 'refusal' ? choice.finish_reason?.replace('_', ' ') : undefined;
  return {
    text:
      typeof content === 'string'
        ? content
        : content.map((part) => ((part.type ?? 'text') === 'text' ? part.text : '')).join(''),
    reasoning: reasoning_content || reasoning,
    end,
    refusal: refusal || filter,
    usage,
  };
}

function readUsage(usage: z.infer<typeof Usage>): ReplyChunk['usage'] {
  const { prompt_tokens: promptTokens = 0, completion_tokens = 0, total_tokens = 0, cost } = usage;
  return {
    promptTokens,
    // Gemini's thinking shows only in the total.
    completionTokens: Math.max(completion_tokens, total_tokens - promptTokens),
    cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0,
    ...(cost !== undefined && { costUsd: cost }),
  };
}
