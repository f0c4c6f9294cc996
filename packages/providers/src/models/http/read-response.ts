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
  usage: ReplyUsage | undefined;
}

type Listeners = Pick<ConnectionRequest, 'onText' | 'onBegin'>;

/** Goes by what the server sent, not by what was asked: some answer a streamed request in one piece. */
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
  const piece = dialect.read(json);
  if (piece?.error) return new HttpError(statusCode, piece.error, headers);
  if (piece?.text === undefined)
    return new HttpError(statusCode, `its 200 held no reply: ${text || 'nothing'}`);
  if (piece.text) listeners.onText?.(piece.text);
  return extend(NOTHING, piece);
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
    const piece = typeof json === 'string' ? { error: `a garbled event: ${data}` } : dialect.read(json);
    if (piece?.error) result = new HttpError(200, piece.error);
    if (!piece || result) return;
    completion = extend(completion, piece);
    if (completion.text.length > LIMITS.replyBytes) throw tooLarge();
    onBegin?.();
    if (piece.text) onText?.(piece.text);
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

const NOTHING: Completion = { text: '', end: undefined, refusal: '', usage: undefined };

function extend(sofar: Completion, piece: ReplyChunk): Completion {
  // Counts in a stream are running totals, and an event may leave some out.
  const most = (name: keyof ReplyUsage): number =>
    Math.max(sofar.usage?.[name] ?? 0, piece.usage?.[name] ?? 0);
  return {
    text: sofar.text + (piece.text ?? ''),
    end: piece.end ?? sofar.end,
    refusal: sofar.refusal + (piece.refusal ?? ''),
    usage: piece.usage
      ? {
          ...sofar.usage,
          ...piece.usage,
          promptTokens: most('promptTokens'),
          completionTokens: most('completionTokens'),
          cachedTokens: most('cachedTokens'),
        }
      : sofar.usage,
  };
}

function tooLarge(): RefuteError {
  return new RefuteError(
    'reply',
    `The reply is past the limit of ${LIMITS.replyBytes / 2 ** 20} MiB. Try another model.`,
  );
}
