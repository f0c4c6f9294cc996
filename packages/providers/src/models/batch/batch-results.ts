import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import {
  addUsage,
  count,
  LIMITS,
  NO_USAGE,
  oneLine,
  RefuteError,
  type ReplyUsage,
  toRefuteError,
} from '@refute/core';
import * as z from 'zod/mini';
import { readChat } from '../dialects/chat-completions.js';
import { HttpError } from '../http/http-error.js';
import { amount, jsonOrText, lenient } from '../http/lenient.js';
import type { ReplyCache } from '../wrappers/cache.js';

const unknown = z.optional(z.unknown());
// The id becomes a file name, so nothing but a cache key will do.
const Line = z.object({
  custom_id: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
  method: unknown,
  response: lenient(z.looseObject({ status_code: amount, body: unknown })),
  error: unknown,
});

type Result = { text: string; usage: ReplyUsage } | { failure: string };

/** Puts the replies of a batch, in any order, into the cache, and says what it found. */
export async function readBatchResults(path: string, cache: ReplyCache): Promise<string> {
  let usage = NO_USAGE;
  const failures = { count: 0, first: '' };
  const strays = { count: 0, first: 0 };
  let number = 0;
  for await (const text of linesOf(path)) {
    number += 1;
    if (!text) continue;
    const line = Line.safeParse(jsonOrText(text)).data;
    if (!line) {
      strays.count += 1;
      strays.first ||= number;
      continue;
    }
    if (line.method && !line.response && !line.error) {
      throw new RefuteError(
        'input',
        (name) => `${path} holds requests. Give ${name('batchIn')} the results of running them.`,
        { setting: 'batchIn' },
      );
    }
    const result = resultOf(line);
    if ('failure' in result) {
      failures.count += 1;
      failures.first ||= `line ${number}: ${oneLine(result.failure, 200)}`;
      continue;
    }
    cache.write(line.custom_id, { text: result.text, batch: true });
    usage = addUsage(usage, result.usage);
  }
  if (usage.calls + failures.count === 0) {
    throw new RefuteError(
      'input',
      (name) =>
        `${path} holds no batch results. Give ${name('batchIn')} the JSONL output of a batch that ${name('batchOut')} wrote.`,
      { setting: 'batchIn' },
    );
  }
  const tokens = count(usage.promptTokens + usage.completionTokens, 'token');
  return [
    `Read ${count(usage.calls, 'reply', 'replies')} (${tokens}) from ${path} into the cache.`,
    failures.count > 0 && `${count(failures.count, 'call')} failed, still pending (${failures.first}).`,
    strays.count > 0 &&
      `Skipped ${count(strays.count, 'line')} with no result (first: line ${strays.first}).`,
  ]
    .filter(Boolean)
    .join(' ');
}

function resultOf({ response, error }: z.infer<typeof Line>): Result {
  // Older vLLM has the completion itself in `response`.
  const body = response?.body ?? response;
  const reply = readChat(body);
  const failure = error || reply?.error || ((response?.status_code ?? 200) >= 300 && body);
  if (failure) return { failure: new HttpError(200, failure).message || 'no reason given' };
  if (reply?.refusal || reply?.end === 'refusal') return { failure: 'the model declined to answer' };
  if (reply?.end === 'off-schema') return { failure: 'the reply broke its schema' };
  if (reply?.end === 'length' || reply?.end === 'context') return { failure: 'the output budget ran out' };
  if (!reply?.text?.trim()) return { failure: 'no reply' };
  if (reply.text.length > LIMITS.replyBytes) return { failure: 'the reply is too large' };
  return { text: reply.text, usage: { promptTokens: 0, completionTokens: 0, ...reply.usage } };
}

async function* linesOf(path: string): AsyncGenerator<string> {
  try {
    // Results can be far larger than any other input, so they are never held whole.
    for await (const line of createInterface({
      input: Readable.from(decoded(path)),
      crlfDelay: Number.POSITIVE_INFINITY,
    })) {
      yield line.trim();
    }
  } catch (thrown) {
    const cause = toRefuteError(thrown).message;
    throw new RefuteError(
      'input',
      (name) => `Cannot read ${path} (${cause}). Give ${name('batchIn')} a file of batch results.`,
      { setting: 'batchIn' },
    );
  }
}

async function* decoded(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of createReadStream(path)) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}
