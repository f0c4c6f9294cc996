import { expect, test } from 'vitest';
import { completion, connect, failure, wireServer } from '#testing/model-calls.js';

test.each([
  ['auth', 401, { error: { message: 'No such key' } }, /No such key.*REFUTE_API_KEY/],
  ['auth', 403, 'Forbidden', /Forbidden/],
  ['auth', 200, { error: { code: 401, message: 'Expired' } }, /Expired/],
  ['credit', 402, { error: { message: 'Insufficient credits' } }, /Add credit/],
  ['credit', 200, { error: { code: 402, message: 'Insufficient credits' } }, /Insufficient/],
  ['credit', 429, { error: { type: 'insufficient_quota' } }, /used up/],
  ['credit', 429, { error: { code: 'project_spend_limit_exceeded' } }, /used up/],
  [
    'credit',
    429,
    { type: 'error', error: { details: { error_code: 'workspace_spend_limit_reached' } } },
    /used up/,
  ],
  ['credit', 400, { error: { message: 'Your credit balance is too low' } }, /used up/],
  ['model', 404, { error: 'retired' }, /model m .*retired/],
  ['model', 400, { error: { message: 'm is not a valid model ID' } }, /--model/],
  ['model', 403, { error: { code: 'model_not_found' } }, /--model/],
  ['context', 400, { error: { type: 'exceed_context_size_error', n_ctx: 4096 } }, /--max-diff-bytes/],
  ['context', 200, { error: { metadata: { error_type: 'context_length_exceeded' } } }, /context/],
  ['context', 413, 'Too large', /--max-diff-bytes/],
  ['provider', 403, { error: { message: 'No', metadata: { reasons: ['x'] } } }, /content filter/],
  ['provider', 400, { object: 'error', message: 'Odd request' }, /Odd request/],
])('%s, not retried: %i %j', async (code, status, body, message) => {
  const server = await wireServer(() => [status, body]);
  const error = await failure((await connect(server.env)).ask());
  expect(error).toMatchObject({ name: 'RefuteError', code, message: expect.stringMatching(message) });
  expect(server.requests).toHaveLength(1);
});

test.each([
  [408, {}],
  [409, {}],
  [500, {}],
  [529, { type: 'error', error: { type: 'overloaded_error' } }],
  [402, { error: { metadata: { limit_source: 'openrouter_in_flight_budget' } } }, { 'retry-after': '0' }],
  [400, {}, { 'x-should-retry': 'true' }],
])('retried: %i %j', async (...answer) => {
  const server = await wireServer((_, __, number) => (number === 1 ? answer : [200, completion()]));
  expect((await (await connect(server.env)).ask()).text).toBe('ok');
});

test('a server can forbid a retry', async () => {
  const server = await wireServer(() => [500, {}, { 'x-should-retry': 'false' }]);
  await failure((await connect(server.env)).ask());
  expect(server.requests).toHaveLength(1);
});
