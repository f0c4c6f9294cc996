import * as z from 'zod/mini';
import type { Dialect, ReplyChunk } from '../http/dialect.js';
import { amount, lenient } from '../http/lenient.js';

/** Ollama's own API. Its OpenAI-style one cannot set the context, and cuts a longer prompt without a word. */
export const ollamaChat: Dialect = {
  path: '/api/chat',
  capName: 'max_tokens',
  body: ({ model, messages, schema }, { format, cap, context }, stream) => ({
    model,
    messages,
    stream,
    format: { json_schema: schema.schema, json_object: 'json', none: undefined }[format],
    options: { num_ctx: context?.size, num_predict: cap },
    truncate: false,
    shift: false,
  }),
  read,
};

const Chat = z.object({
  message: lenient(z.object({ content: lenient(z.string()), thinking: lenient(z.string()) })),
  done: lenient(z.boolean()),
  done_reason: lenient(z.string()),
  prompt_eval_count: amount,
  eval_count: amount,
  error: z.optional(z.unknown()),
});

function read(json: unknown): ReplyChunk | undefined {
  const chat = Chat.safeParse(json).data;
  if (chat?.error) return { error: chat.error };
  if (!chat?.done) return chat?.message && { text: chat.message.content, reasoning: chat.message.thinking };
  return {
    text: chat.message?.content ?? '',
    reasoning: chat.message?.thinking,
    end: chat.done_reason === 'length' ? 'length' : 'done',
    usage: { promptTokens: chat.prompt_eval_count ?? 0, completionTokens: chat.eval_count ?? 0 },
  };
}
