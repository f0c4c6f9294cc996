import { estimateTokens } from '@refute/core';
import * as z from 'zod/mini';
import type { Dialect, ReplyChunk } from '../http/dialect.js';
import { amount, lenient } from '../http/lenient.js';

const SMALLEST_CONTEXT = 8192;
const REPLY_ROOM = 4096;
/** Code takes more tokens than the estimate for prose. */
const MARGIN = 4 / 3;

/** Ollama's own API. Its OpenAI-style one cannot set the context, and cuts a longer prompt without a word. */
export function ollamaChat(fixedContext: number | undefined): Dialect {
  // Ollama reloads the model whenever this changes, so it only ever doubles.
  let context = SMALLEST_CONTEXT;
  return {
    path: '/api/chat',
    capName: 'max_tokens',
    body({ model, messages, schema }, { format, cap }, stream) {
      const needed = estimateTokens(messages) * MARGIN + REPLY_ROOM;
      while (context < needed) context *= 2;
      return {
        model,
        messages,
        stream,
        format: { json_schema: schema.schema, json_object: 'json', none: undefined }[format],
        options: { num_ctx: fixedContext ?? context, num_predict: cap },
        truncate: false,
        shift: false,
      };
    },
    read,
  };
}

const Chat = z.object({
  message: lenient(z.object({ content: lenient(z.string()) })),
  done: lenient(z.boolean()),
  done_reason: lenient(z.string()),
  prompt_eval_count: amount,
  eval_count: amount,
  error: z.optional(z.unknown()),
});

function read(json: unknown): ReplyChunk | undefined {
  const chat = Chat.safeParse(json).data;
  if (chat?.error) return { error: chat.error };
  if (!chat?.done) return chat?.message && { text: chat.message.content };
  return {
    text: chat.message?.content ?? '',
    end: chat.done_reason === 'length' ? 'length' : 'done',
    usage: { promptTokens: chat.prompt_eval_count ?? 0, completionTokens: chat.eval_count ?? 0 },
  };
}
