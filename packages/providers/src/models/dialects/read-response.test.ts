import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { completion, connect, failure, request, sendEvents, wireServer } from '#testing/model-calls.js';
import { HttpError } from '../http/http-error.js';
import { anthropicMessages, chatCompletions, ollamaChat } from './index.js';

const delta = (content, finish_reason = null) => ({ choices: [{ delta: { content }, finish_reason }] });
const SSE = { 'content-type': 'text/event-stream' };

async function askServer(script, asked = request()) {
  const server = await wireServer(script);
  const { ask } = await connect(server.env);
  return { server, reply: ask(asked) };
}

describe('a stream', () => {
  test('is read across comments, CRLF, split characters and reasoning', async () => {
    const events = [
      { choices: [{ delta: { reasoning_content: 'a draft' } }] },
      delta('caf'),
      delta('é 🙂', 'stop'),
      { choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } },
    ];
    const wire = `: PROCESSING\r\n\r\n${events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('')}data: [DONE]`;
    const pieces = [];
    const { server, reply } = await askServer(
      async (_, response) => {
        response.writeHead(200, SSE);
        for (const byte of Buffer.from(wire)) await setImmediate(response.write(Buffer.of(byte)));
        response.end();
      },
      request('?', { onText: (text) => pieces.push(text) }),
    );
    expect(await reply).toMatchObject({ text: 'café 🙂', usage: { promptTokens: 7, completionTokens: 3 } });
    expect(pieces).toEqual(['caf', 'é 🙂']);
    expect(server.requests[0].body).toMatchObject({ stream: true, stream_options: { include_usage: true } });
  });

  test('may be answered in one piece, after keep-alive white space', async () => {
    const pieces = [];
    const { reply } = await askServer(
      (_, response) => void response.end(`\n \n${JSON.stringify(completion('whole'))}`),
      request('?', { onText: (text) => pieces.push(text) }),
    );
    expect([(await reply).text, pieces]).toEqual(['whole', ['whole']]);
  });

  test('ends at [DONE] though the server keeps it open', async () => {
    const { reply } = await askServer((_, response) => {
      response.writeHead(200, SSE).write(`data: ${JSON.stringify(delta('ok'))}\n\ndata: [DONE]\n\n`);
    });
    expect((await reply).text).toBe('ok');
  });

  test('leaves its connection for the next call', async () => {
    const ports = new Set();
    const server = await wireServer((_, response) => {
      ports.add(response.socket.remotePort);
      sendEvents(response, [delta('ok', 'stop')]);
    });
    const { ask } = await connect(server.env);
    for (let call = 0; call < 12; call++) await ask();
    expect(ports.size).toBeLessThan(4);
  });
});

test.each([
  ['no choices', () => [200, { choices: [] }]],
  ['an inner 429', () => [200, { error: { code: 429, message: 'Slow down' } }]],
  ['finish_reason error', () => [200, completion('partial', { finish_reason: 'error' })]],
  [
    'an error in the choice',
    () => [200, { choices: [{ message: { content: 'partial' }, error: { code: 502 } }] }],
  ],
  ['empty content', () => [200, completion(null, { reasoning_content: '{"refuted":true}' })]],
  ['null', () => [200, null]],
  ['HTML', (response) => void response.end('<html>Gateway</html>')],
  ['a reset', (response) => void response.destroy()],
  [
    'half a body',
    (response) =>
      void response.writeHead(200, { 'content-length': 99 }).write('{"ch', () => response.destroy()),
  ],
  ['a stream that ends early', (response) => sendEvents(response, [delta('partial')], '')],
  [
    'a stream that is cut',
    (response) => void response.writeHead(200, SSE).write('data: {', () => response.destroy()),
  ],
  ['a garbled event', (response) => sendEvents(response, [delta('par')], 'data: {"cho\n\ndata: [DONE]\n\n')],
  ['an error event', (response) => sendEvents(response, [delta('partial'), { error: { code: 503 } }])],
  ['bytes that are not HTTP', (response) => void response.socket.end('garbage\r\n\r\n')],
])('%s is no reply, and the call is made again', async (_, misbehave) => {
  const retries = [];
  const { reply } = await askServer(
    (_, response, number) => (number === 1 ? misbehave(response) : [200, completion('ok')]),
    request('?', { onRetry: (retry) => retries.push(retry) }),
  );
  expect((await reply).text).toBe('ok');
  expect(retries).toHaveLength(1);
});

test.each([
  [completion(null, { refusal: 'I cannot help' }), /declined.*I cannot help/],
  [completion('{"refuted":false}', { finish_reason: 'content_filter' }), /declined.*content filter/],
  [completion('x'.repeat(9 * 2 ** 20)), /limit of 8 MiB/],
])('a refusal or an oversized reply is an error at once (%#)', async (body, message) => {
  const { server, reply } = await askServer(() => [200, body]);
  expect(await failure(reply)).toMatchObject({ code: 'reply', message: expect.stringMatching(message) });
  expect(server.requests).toHaveLength(1);
});

test.each([`data: ${JSON.stringify(delta('x'.repeat(2 ** 16)))}\n\n`, 'x'.repeat(2 ** 16)])(
  'an endless stream is dropped at the limit (%#)',
  async (block) => {
    const { reply } = await askServer((_, response) => {
      response.writeHead(200, SSE).on('drain', () => response.write(block));
      response.write(`data: ${JSON.stringify(delta('x'.repeat(2 ** 17)))}\n\n`);
    });
    expect((await failure(reply)).message).toMatch(/limit of 8 MiB/);
  },
);

test('joins the text parts of an array and leaves out thinking', async () => {
  const parts = [
    { type: 'thinking', text: 'draft' },
    { type: 'text', text: 'a' },
    { type: 'text', text: 'b' },
  ];
  const { reply } = await askServer(() => [200, completion(parts)]);
  expect((await reply).text).toBe('ab');
});

describe('a prompt that the server cut', () => {
  const prose = (bytes) => 'A sentence of the target. '.repeat(bytes / 26);
  const counted = (tokens) => () => [200, completion('ok', { usage: { prompt_tokens: tokens } })];

  test.each([1026, 2050, 4096])('is void when 40 kB counts as %i tokens', async (tokens) => {
    const error = await failure((await askServer(counted(tokens), request(prose(40_000)))).reply);
    expect(error).toMatchObject({
      code: 'context',
      message: expect.stringMatching(/cut the prompt.*OLLAMA_CONTEXT_LENGTH/),
    });
  });

  test.each([
    ['no count', undefined, prose(40_000)],
    ['a placeholder', 100, prose(40_000)],
    ['a fixed figure for a few kB', 1200, prose(10_000)],
    ['a thrifty tokenizer', 7000, prose(40_000)],
    ['deep indentation', 3000, `${' '.repeat(60)}x = 1\n`.repeat(1000)],
  ])('is not seen in %s', async (_, tokens, prompt) => {
    expect((await (await askServer(counted(tokens), request(prompt))).reply).text).toBe('ok');
  });
});

test('no JSON makes a reader throw, or gives text that is not a string', () => {
  const keys =
    'choices message delta content text type usage error detail code metadata done finish_reason stop_reason prompt_tokens';
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys.split(' ')), tie('value'), { maxKeys: 5 }),
    ),
  }));
  fc.assert(
    fc.property(value, (json) => {
      for (const dialect of [chatCompletions(), anthropicMessages, ollamaChat]) {
        expect(typeof (dialect.read(json)?.text ?? '')).toBe('string');
      }
      expect(new HttpError(200, json).status).toBeGreaterThanOrEqual(400);
    }),
    { numRuns: 1000 },
  );
});
