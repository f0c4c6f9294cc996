import { expect, test } from 'vitest';
import { completion, connect, failure, request, times, wireServer } from '#testing/model-calls.js';

const refuse = (message, param) => [400, { error: { message, param, type: 'invalid_request_error' } }];
const overRate = (status, limit, requested) => [
  status,
  {
    error: {
      code: 'rate_limit_exceeded',
      message: `Too large on tokens per minute: Limit ${limit}, Requested ${requested}`,
    },
  },
];
const format = (body) => body.response_format?.type;

test.each([
  {
    server: 'takes only json_object',
    rule: (body) => format(body) === 'json_schema' && refuse('This response_format type is unavailable now'),
    settled: (body) => format(body) === 'json_object',
  },
  {
    server: 'takes no format, and says so in a string',
    rule: (body) => format(body) && [400, { error: "'response_format.type' must be 'text'" }],
    settled: (body) => !format(body),
  },
  {
    server: 'hides the refusal in metadata',
    rule: (body) =>
      format(body) === 'json_schema' && [
        200,
        {
          error: {
            code: 400,
            message: 'Provider returned error',
            metadata: { raw: 'json_schema is not supported' },
          },
        },
      ],
    settled: (body) => format(body) === 'json_object',
  },
  {
    server: 'wants max_completion_tokens',
    rule: (body) =>
      body.max_tokens &&
      refuse(
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        'max_tokens',
      ),
    settled: (body) => body.max_completion_tokens === 8192 && format(body) === 'json_schema',
  },
  {
    server: 'takes no cap',
    rule: (body) =>
      (body.max_tokens ?? body.max_completion_tokens) &&
      refuse('Unsupported', body.max_tokens ? 'max_tokens' : 'max_completion_tokens'),
    settled: (body) => !body.max_tokens && !body.max_completion_tokens,
  },
  {
    server: 'states a lower cap',
    rule: (body) =>
      body.max_tokens > 3000 &&
      refuse(`max_tokens is too large: ${body.max_tokens}. old-7000 supports at most 3,000.`),
    settled: (body) => body.max_tokens === 3000,
  },
  {
    server: 'has a lower cap that it does not state',
    rule: (body) => body.max_tokens > 3000 && refuse('Too large', 'max_tokens'),
    settled: (body) => body.max_tokens === 2048,
  },
  {
    server: 'counts the cap against a small context',
    rule: (body) =>
      body.max_tokens &&
      refuse(
        'Maximum context length is 4096 tokens. You requested 8202 (10 in the messages, 8192 in the completion).',
      ),
    settled: (body) => !body.max_tokens,
  },
  {
    server: 'counts the cap against tokens a minute',
    rule: ({ max_tokens }) => max_tokens + 400 > 8000 && overRate(413, 8000, max_tokens + 400),
    settled: (body) => body.max_tokens === 4096,
  },
  {
    server: 'does so with a 429',
    rule: ({ max_tokens }) => max_tokens + 3000 > 6000 && overRate(429, 6000, max_tokens + 3000),
    settled: (body) => body.max_tokens === 3000,
  },
  {
    server: 'counts the cap against the balance',
    rule: ({ max_tokens }) =>
      max_tokens > 3919 && [
        402,
        { error: { message: `Needs more credits, or fewer max_tokens. You can only afford 3919.` } },
      ],
    settled: (body) => body.max_tokens === 3919,
  },
  {
    server: 'gives the sum of prompt and cap',
    rule: ({ max_tokens }) =>
      max_tokens > 3000 &&
      refuse(`Input and max_tokens exceed context limit: 197000 + ${max_tokens} > 200000`),
    settled: (body) => body.max_tokens === 3000,
  },
  {
    server: 'reports a cap that is too large as its own failure',
    rule: ({ max_tokens }) => max_tokens > 4096 && [500, { error: 'Error 500: max_tokens is too large' }],
    settled: (body) => body.max_tokens === 4096,
  },
  ...[
    [400, 'The system role is not supported'],
    [400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."],
    [400, 'Developer instruction is not enabled for this model'],
    [500, 'Conversation roles must alternate user/assistant'],
  ].map(([status, message]) => ({
    server: `says "${message}"`,
    rule: ({ messages }) => messages[0].role === 'system' && [status, { error: { message } }],
    settled: ({ messages }) => messages.length === 1 && messages[0].content === 'Answer in JSON.\n\n?',
  })),
  {
    server: 'files an answer with a format as reasoning',
    rule: (body) => format(body) && [200, completion('', { reasoning_content: '{"refuted":true}' })],
    settled: (body) => !format(body),
  },
  {
    server: 'does not know stream_options',
    rule: (body) =>
      body.stream_options && [
        422,
        { detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' }] },
      ],
    settled: (body) => body.stream && !body.stream_options,
  },
  {
    server: 'will not stream',
    rule: (body) => body.stream && refuse('You must be verified to stream this model.', 'stream'),
    settled: (body) => !body.stream && !body.stream_options,
  },
])(
  'adapts to a server that $server, with 20 calls in flight, and remembers it',
  async ({ rule, settled }) => {
    const accepted = [];
    const server = await wireServer((body) => rule(body) || (accepted.push(body) && [200, completion()]));
    const { ask } = await connect(server.env);
    const streamed = request('?', { onText() {} });
    await times(20, () => ask(streamed));
    const before = server.requests.length;
    await ask(streamed);
    expect(server.requests.length).toBe(before + 1);
    expect(accepted.filter(settled)).toHaveLength(21);
  },
);

test('what one model refuses is not held against another', async () => {
  const server = await wireServer((body) =>
    body.model === 'old' && format(body) ? refuse('No', 'response_format') : [200, completion()],
  );
  const { ask } = await connect(server.env, { models: ['old', 'new'] });
  await ask();
  await ask(request('?', { model: 'new' }));
  expect(server.requests.map(({ body }) => format(body))).toEqual([
    'json_schema',
    'json_object',
    undefined,
    'json_schema',
  ]);
});

test.each(['response_format', 'max_tokens', 'max_tokens is too large', 'stream'])(
  'gives up on a server that always answers "%s"',
  async (message) => {
    const server = await wireServer(() => refuse(message));
    const error = await failure((await connect(server.env)).ask());
    expect(error.message).toContain(message);
    expect(server.requests.length).toBeLessThan(8);
  },
);

test('a reply that ran out of budget is asked again with more, and both are counted', async () => {
  const cutOff = completion(null, { finish_reason: 'length', reasoning_content: '{"refuted":true}' });
  const server = await wireServer((body) => [200, body.max_tokens > 8192 ? completion('ok') : cutOff]);
  const { ask } = await connect(server.env);
  const replies = await times(5, () => ask());
  expect(replies).toMatchObject(Array(5).fill({ text: 'ok', usage: { calls: 2, promptTokens: 20 } }));
});

test('a reply that runs out again is an error, however whole it looks', async () => {
  const server = await wireServer(() => [200, completion('{"refuted":false}', { finish_reason: 'length' })]);
  const error = await failure((await connect(server.env)).ask());
  expect(error).toMatchObject({ code: 'reply', message: expect.stringMatching(/output budget.*ran out/) });
  expect(error.usage).toMatchObject({ calls: 2, promptTokens: 20 });
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([8192, 32_768]);
});

test('the small cap that one long prompt needs is not held against short ones', async () => {
  const server = await wireServer(({ max_tokens, messages }) => {
    const requested = max_tokens + messages[1].content.length;
    return requested > 8000 ? overRate(413, 8000, requested) : [200, completion()];
  });
  const { ask } = await connect(server.env);
  await ask(request('x'.repeat(7500)));
  await ask();
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([8192, 500, 2048]);
});

test('a cap that the user gives is sent, and never passed', async () => {
  const server = await wireServer(() => [200, completion('{', { finish_reason: 'length' })]);
  const error = await failure((await connect(server.env, { maxOutputTokens: 1000 })).ask());
  expect(error.message).toContain('Raise --max-output-tokens');
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([1000]);
  expect(await failure(connect(server.env, { maxOutputTokens: 0.5 }))).toMatchObject({ code: 'input' });
});
