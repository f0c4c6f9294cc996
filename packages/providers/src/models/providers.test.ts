// Each server here checks a request against what its maker documents, and answers 400 to anything else.
import { claimTarget, pickLenses, runPanel } from '@refute/core';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { httpServer, sendJson } from '#testing/http-server.js';
import {
  completion,
  connect,
  failure,
  NULLABLE_SCHEMA,
  request,
  sendEvents,
  sharing,
  times,
  wireServer,
} from '#testing/model-calls.js';
import { objects } from '#testing/replies.js';

const VOTE = JSON.stringify(objects());

// What all four take of JSON Schema: closed objects that require every key, and no bounds.
const Schema = z.lazy(() =>
  z
    .strictObject({
      type: z.string().optional(),
      properties: z.record(z.string(), Schema).optional(),
      required: z.array(z.string()).optional(),
      additionalProperties: z.literal(false).optional(),
      items: Schema.optional(),
      enum: z.array(z.string()).optional(),
      anyOf: z.array(Schema).optional(),
    })
    .refine(
      ({ type, properties, required, additionalProperties }) =>
        type !== 'object' ||
        (additionalProperties === false && Object.keys(properties).every((key) => required.includes(key))),
    ),
);
const model = z.literal('x:1');
const turns = (roles, mark) =>
  z.array(
    z.strictObject({
      role: z.enum(roles),
      content: mark
        ? z.union([
            z.string(),
            z.array(z.strictObject({ type: z.literal('text'), text: z.string().regex(/\S/), ...mark })),
          ])
        : z.string(),
    }),
  );
const ROLES = ['system', 'user', 'assistant'];
const explicit = z.strictObject({ mode: z.literal('explicit') }).optional();
const chat = {
  model,
  response_format: z.strictObject({
    type: z.literal('json_schema'),
    json_schema: z.strictObject({
      name: z.string().regex(/^[\w-]{1,64}$/),
      strict: z.literal(true),
      schema: Schema,
    }),
  }),
  stream: z.literal(true).optional(),
  stream_options: z.strictObject({ include_usage: z.literal(true) }).optional(),
};

const answerChat = (usage) => (response, stream) =>
  stream
    ? sendEvents(response, [
        { choices: [{ delta: { content: VOTE }, finish_reason: 'stop' }], usage: null },
        { choices: [], usage },
      ])
    : sendJson(response, 200, completion(VOTE, { usage }));

const MAKERS = {
  openai: {
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'openai-key' }),
    url: '/v1/chat/completions',
    headers: { authorization: 'Bearer openai-key' },
    body: {
      ...chat,
      messages: turns(ROLES, { prompt_cache_breakpoint: explicit }),
      prompt_cache_options: explicit,
      prompt_cache_key: z.string().max(64),
      max_completion_tokens: z.int(),
    },
    answer: answerChat({
      prompt_tokens: 100,
      completion_tokens: 30,
      total_tokens: 130,
      prompt_tokens_details: { cached_tokens: 60 },
    }),
    cachedTokens: 60,
  },
  gemini: {
    env: (url) => ({ GEMINI_BASE_URL: `${url}/v1beta/openai/`, GEMINI_API_KEY: 'gemini-key' }),
    url: '/v1beta/openai/chat/completions',
    headers: { authorization: 'Bearer gemini-key' },
    body: { ...chat, messages: turns(ROLES), max_tokens: z.int() },
    answer: answerChat({ prompt_tokens: 100, completion_tokens: 10, total_tokens: 130 }),
    cachedTokens: 0,
  },
  anthropic: {
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'anthropic-key' }),
    url: '/v1/messages',
    headers: { 'x-api-key': 'anthropic-key', 'anthropic-version': '2023-06-01' },
    body: {
      model,
      max_tokens: z.int(),
      system: z.string(),
      messages: turns(['user', 'assistant'], {
        cache_control: z.strictObject({ type: z.literal('ephemeral') }).optional(),
      }),
      output_config: z.strictObject({
        format: z.strictObject({ type: z.literal('json_schema'), schema: Schema }),
      }),
      stream: z.literal(true).optional(),
    },
    answer(response, stream) {
      const usage = {
        input_tokens: 10,
        cache_creation_input_tokens: 30,
        cache_read_input_tokens: 60,
        output_tokens: 30,
      };
      const content = [
        { type: 'thinking', thinking: 'a draft' },
        { type: 'text', text: VOTE },
      ];
      if (!stream)
        return sendJson(response, 200, { type: 'message', content, stop_reason: 'end_turn', usage });
      const events = [
        {
          type: 'message_start',
          message: { content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
        },
        { type: 'ping' },
        { type: 'content_block_delta', delta: { type: 'thinking_delta', thinking: 'a draft' } },
        { type: 'content_block_start', content_block: { type: 'text', text: '' } },
        { type: 'content_block_delta', delta: { type: 'text_delta', text: VOTE } },
        {
          type: 'message_delta',
          delta: { stop_reason: 'end_turn' },
          usage: { input_tokens: null, output_tokens: 30 },
        },
        { type: 'message_stop' },
      ];
      sendEvents(response, events, '');
    },
    cachedTokens: 60,
  },
  ollama: {
    env: (url) => ({ OLLAMA_HOST: new URL(url).host }),
    url: '/api/chat',
    headers: {},
    body: {
      model,
      messages: turns(ROLES),
      stream: z.boolean(),
      format: Schema,
      options: z.strictObject({ num_ctx: z.int(), num_predict: z.int() }),
      truncate: z.literal(false),
      shift: z.literal(false),
    },
    answer(response, stream) {
      const last = { done: true, done_reason: 'stop', prompt_eval_count: 100, eval_count: 30 };
      if (!stream)
        return sendJson(response, 200, { message: { content: VOTE, thinking: 'a draft' }, ...last });
      const lines = [
        { message: { content: VOTE }, done: false },
        { message: { content: '' }, ...last },
      ];
      response.writeHead(200, { 'content-type': 'application/x-ndjson' });
      response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    },
    cachedTokens: 0,
  },
};

async function maker(prefix) {
  const { env, url, headers, body, answer } = MAKERS[prefix];
  const Request = z.object({
    url: z.literal(url),
    headers: z.object(
      Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, z.literal(value)])),
    ),
    body: z.strictObject(body),
  });
  const calls = [];
  const server = await httpServer((incoming, response) => {
    if (incoming.url === '/api/show') return sendJson(response, 200, {});
    calls.push(incoming);
    const { error } = Request.safeParse(incoming);
    return error
      ? sendJson(response, 400, { error: { message: error.message } })
      : answer(response, incoming.body.stream);
  });
  return { requests: calls, env: env(server.url), models: [`${prefix}:x:1`] };
}

const open = (server, env = {}) => connect({ ...server.env, ...env }, { models: server.models });

async function scripted(prefix, script) {
  const server = await wireServer(script);
  return { ...server, ...(await connect(MAKERS[prefix].env(server.url), { models: [`${prefix}:m`] })) };
}

test.each(Object.keys(MAKERS))(
  '%s accepts plain, streamed and cacheable calls at the first try',
  async (prefix) => {
    const server = await maker(prefix);
    const { ask } = await open(server);
    const pieces = [];
    for (const asked of [request(), request('?', { onText: (text) => pieces.push(text) }), sharing('a')]) {
      const usage = { promptTokens: 100, completionTokens: 30, cachedTokens: MAKERS[prefix].cachedTokens };
      expect(await ask(asked)).toEqual({ text: VOTE, usage });
    }
    expect([pieces, server.requests.length]).toEqual([[VOTE], 3]);
  },
);

test('one panel mixes all four, and each server sees its own key only', async () => {
  const servers = await Promise.all(Object.keys(MAKERS).map(maker));
  const models = servers.flatMap((server) => server.models);
  const { client } = await connect(Object.assign({}, ...servers.map(({ env }) => env)), { models });
  const result = await runPanel(client, claimTarget('Every prime is odd.'), {
    lenses: pickLenses(4),
    models,
  });
  expect(result.votes).toMatchObject(models.map((name) => ({ model: name, status: 'refuted' })));
  expect(
    servers.map(({ requests }) =>
      JSON.stringify(requests).match(/(?<!api-|x-)\b(openai|gemini|anthropic)-key/g),
    ),
  ).toEqual([['openai-key'], ['gemini-key'], ['anthropic-key'], null]);
});

test.each([
  ['anthropic', 'cache_control'],
  ['openai', 'prompt_cache_breakpoint'],
])('%s gets its cache mark where the shared prefix ends', async (prefix, mark) => {
  const server = await maker(prefix);
  const { ask } = await open(server);
  await times(2, (lens) => ask(sharing(lens)));
  const [first, second] = server.requests.map(({ body }) => body.messages.at(-1).content);
  expect(first[0]).toHaveProperty(mark);
  expect(second).toEqual([first[0], { type: 'text', text: 'Lens: 1' }]);
  expect(first[0].text + first[1].text).toBe(sharing(0).messages[1].content);
});

test.each([
  "Unknown parameter: 'prompt_cache_options'.",
  'messages.1.content: Input should be a valid string',
])('openai drops its cache marks on "%s"', async (message) => {
  const { ask, requests } = await scripted('openai', (body) =>
    body.prompt_cache_options ? [400, { error: { message } }] : [200, completion()],
  );
  await ask(sharing('a'));
  expect(requests[1].body.messages).toEqual(sharing('a').messages);
});

test('openai gets one cache key for a target, and does without it if it must', async () => {
  const { ask, requests } = await scripted('openai', (body, _, number) =>
    number > 3 && body.prompt_cache_key
      ? [400, { error: { message: 'Unknown: prompt_cache_key' } }]
      : [200, completion()],
  );
  for (const asked of [sharing('a'), sharing('b'), request('Another'), sharing('c')]) await ask(asked);
  const [a, b, other, , last] = requests.map(({ body }) => body);
  expect(a.prompt_cache_key).toBe(b.prompt_cache_key);
  expect(a.prompt_cache_key).not.toBe(other.prompt_cache_key);
  expect([last.prompt_cache_key, last.prompt_cache_options]).toEqual([undefined, a.prompt_cache_options]);
});

test.each(Object.keys(MAKERS))('%s takes nullable fields, and is not told who speaks', async (prefix) => {
  const server = await maker(prefix);
  const speaker = { role: 'refuter', id: 'the-speaker', model: 'x' };
  await (await open(server)).ask(request('?', { schema: NULLABLE_SCHEMA, speaker }));
  expect(server.requests).toHaveLength(1);
  expect(JSON.stringify(server.requests)).toContain(JSON.stringify(NULLABLE_SCHEMA.schema));
  expect(JSON.stringify(server.requests)).not.toContain('speaker');
});

test('gemini’s 400 for a bad key is a key error', async () => {
  const { ask } = await scripted('gemini', () => [
    400,
    [{ error: { code: 400, message: 'Please pass a valid API key', status: 'INVALID_ARGUMENT' } }],
  ]);
  expect(await failure(ask())).toMatchObject({
    code: 'auth',
    message: expect.stringContaining('GEMINI_API_KEY'),
  });
});

describe('anthropic', () => {
  const content = [{ type: 'text', text: VOTE }];

  test.each([
    [{ content: [], stop_reason: 'refusal', stop_details: { category: 'cyber' } }, /declined.*cyber/],
    [{ content, stop_reason: 'schema_enforcement_failed' }, /schema_enforcement_failed/],
    [{ content, stop_reason: 'max_tokens' }, /output budget/],
    [{ content, stop_reason: 'model_context_window_exceeded' }, /context/],
  ])('gives no reply for a message that did not end its turn (%#)', async (message, cause) => {
    expect((await failure((await scripted('anthropic', () => [200, message])).ask())).message).toMatch(cause);
  });

  test('asks again, with the same request, when the schema could not be enforced', async () => {
    const { ask, requests } = await scripted('anthropic', (_, __, number) => [
      200,
      { content, stop_reason: number === 1 ? 'schema_enforcement_failed' : 'end_turn' },
    ]);
    expect((await ask()).text).toBe(VOTE);
    expect(requests[1].body).toEqual(requests[0].body);
  });

  test('streams the long retry of a reply that was cut off', async () => {
    const { ask, requests } = await scripted('anthropic', (_, __, number) => [
      200,
      { content, stop_reason: number === 1 ? 'max_tokens' : 'end_turn' },
    ]);
    await ask();
    expect(requests.map(({ body }) => [body.max_tokens, body.stream])).toEqual([
      [8192, undefined],
      [32_768, true],
    ]);
  });

  test('does without a schema where a model takes none, and outlasts an overload in a stream', async () => {
    const { ask, requests } = await scripted('anthropic', (body, response, number) => {
      if (body.output_config)
        return [400, { type: 'error', error: { message: 'This model does not support output format.' } }];
      if (number < 4)
        return sendEvents(response, [{ type: 'error', error: { type: 'overloaded_error' } }], '');
      return [200, { content, stop_reason: 'end_turn' }];
    });
    expect([(await ask()).text, requests.length]).toEqual([VOTE, 4]);
  });
});

describe('ollama', () => {
  const contexts = ({ requests }) => requests.map(({ body }) => body.options.num_ctx);

  test('is given a context that holds the prompt, and is not made to reload for a smaller one', async () => {
    const server = await maker('ollama');
    const { ask } = await open(server);
    for (const size of [10, 40_000, 10]) await ask(request('x'.repeat(size)));
    expect(contexts(server)).toEqual([8192, 32_768, 32_768]);
  });

  test('keeps to OLLAMA_CONTEXT_LENGTH', async () => {
    const server = await maker('ollama');
    const { ask, contextTokens } = await open(server, { OLLAMA_CONTEXT_LENGTH: '4096' });
    await ask();
    expect([contextTokens, ...contexts(server)]).toEqual([4096, 4096]);
  });
});
