import type { Readable } from 'node:stream';
import { LIMITS, RefuteError, type ReplyUsage } from '@refute/core';
import { createParser } from 'eventsource-parser';
import type { ConnectionRequest } from '../common/provider.js';
import type { Dialect, ReplyChunk } from './dialect.js';
import { HttpError } from './http-error.js';
import { jsonOrText } from './lenient.js';
import type { HttpResponse } from './transport.js';

/** A stream wraps each token in some 200 bytes, so its own limit is above that of its text. */
const STREAM_BYTES = 4 * LIMITS.replyBytes;
const LINGER_MS = 500;

/** All that a model said in one response. */
export interface Completion {
  text: string;
  end: ReplyChunk['end'];
  refusal: string;
  hasJsonInReasoning: boolean;
  usage: ReplyUsage | undefined;
}

type Listeners = Pick<ConnectionRequest, 'onText' | 'onBegin'>;

/** Goes by what the server sent, not by what was asked: some answer a streamed request all at once. */
export async function readResponse(
  { statusCode, headers, body }: HttpResponse,
  dialect: Dialect,
  listeners: Listeners,
): Promise<Completion | HttpError> {
  const type = String(headers['content-type']);
  if (statusCode < 300 && /event-stream|ndjson/i.test(type)) {
    return readStream(body, /ndjson/i.test(type) ? lineParser : eventParser, dialect, listeners);
  }
  let text = '';
  for await (const chunk of decode(body, LIMITS.replyBytes)) text += chunk;
  const json = jsonOrText(text);
  if (statusCode >= 300) return new HttpError(statusCode, json, headers);
  const part = dialect.read(json);
  if (part?.error) return new HttpError(statusCode, part.error, headers);
  if (part?.text === undefined)
    return new HttpError(statusCode, `its 200 held no reply: ${text || 'nothing'}`);
  if (part.text) listeners.onText?.(part.text);
  return extend(NOTHING, part);
}

type Framing = (onData: (data: string) => void) => (chunk: string) => void;

const eventParser: Framing = (onData) => createParser({ onEvent: ({ data }) => onData(data) }).feed;

const lineParser: Framing = (onData) => {
  let open = '';
  return (chunk) => {
    const [first = '', ...others] = chunk.split('\n');
    const lines = [open + first, ...others];
    open = lines.pop() ?? '';
    for (const line of lines) onData(line);
  };
};

async function readStream(
  body: Readable,
  framing: Framing,
  dialect: Dialect,
  { onText, onBegin }: Listeners,
): Promise<Completion | HttpError> {
  let completion = NOTHING;
  let result: Completion | HttpError | undefined;
  const feed = framing((data) => {
    if (result || !data.trim()) return;
    if (data.trim() === '[DONE]') {
      result = completion;
      return;
    }
    const json = jsonOrText(data);
    // To skip a garbled event would drop words from the middle of the reply.
    const part = typeof json === 'string' ? { error: `a garbled event: ${data}` } : dialect.read(json);
    if (part?.error) result = new HttpError(200, part.error);
    if (!part || result) return;
    completion = extend(completion, part);
    if (completion.text.length > LIMITS.replyBytes) throw tooLarge();
    onBegin?.();
    if (part.text) onText?.(part.text);
  });
  for await (const chunk of decode(body, STREAM_BYTES)) {
    feed(chunk);
    if (result) return result;
  }
  feed('\n\n');
  return (
    result ?? (completion.end ? completion : new HttpError(200, 'the stream ended before the reply did'))
  );
}

async function* decode(body: Readable, maxBytes: number): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let bytes = 0;
  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge();
      yield decoder.decode(chunk, { stream: true });
    }
  } finally {
    // Left to end by itself, a response frees its connection for the next call. Not every server ends it.
    if (!body.readableEnded) {
      body.on('error', () => {}).resume();
      setTimeout(() => body.destroy(), LINGER_MS).unref();
    }
  }
}

const NOTHING: Completion = {
  text: '',
  end: undefined,
  refusal: '',
  hasJsonInReasoning: false,
  usage: undefined,
};

function extend(soFar: Completion, part: ReplyChunk): Completion {
  // Counts in a stream are running totals, and an event may leave some out.
  const most = (name: keyof ReplyUsage): number =>
    Math.max(soFar.usage?.[name] ?? 0, part.usage?.[name] ?? 0);
  return {
    text: soFar.text + (part.text ?? ''),
    end: part.end ?? soFar.end,
    refusal: soFar.refusal + (part.refusal ?? ''),
    hasJsonInReasoning: soFar.hasJsonInReasoning || Boolean(part.reasoning?.includes('{')),
    usage: part.usage
      ? {
          ...soFar.usage,
          ...part.usage,
          promptTokens: most('promptTokens'),
          completionTokens: most('completionTokens'),
          cachedTokens: most('cachedTokens'),
        }
      : soFar.usage,
  };
}

function tooLarge(): RefuteError {
  return new RefuteError(
    'reply',
    `The reply is past the limit of ${LIMITS.replyBytes / 2 ** 20} MiB. Try another model.`,
  );
}
