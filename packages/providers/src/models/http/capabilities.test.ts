import { expect, test } from 'vitest';
import { completion, connect, failure, request, times, wireServer } from '#testing/model-calls.js';

const refuse = (message, param) => [400, { error: { message, param, type: 'invalid_request_error' } }];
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
