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
  ['credit', 400, { error: { message: 'You have reached your specified API usage limits.' } }, /used up/],
  ['credit', 403, { error: { message: 'Key limit exceeded (monthly limit)' } }, /raise the limit/],
  ['credit', 402, { error: { message: 'Use fewer max_tokens. You can only afford 22.' } }, /Add credit/],
  [
    'credit',
    429,
    [{ error: { details: [{ quotaId: 'RequestsPerDayPerModel' }, { retryDelay: '1s' }] } }],
    /daily/,
  ],
  ['credit', 429, [{ error: { message: 'Quota exceeded for metric: requests, limit: 0' } }], /daily/],
  [
    'credit',
    429,
    { error: { message: 'On tokens per day: Limit 100000, Used 97050, Requested 3619' } },
    /daily/,
  ],
  ['credit', 429, { error: { message: 'Rate limit exceeded: free-models-per-day' } }, /daily/],
  [
    'rate-limit',
    429,
    { error: { message: 'Tokens per min: Limit 30000, Requested 45000.' } },
    /one request.*--max-diff/,
  ],
  ['rate-limit', 413, { error: { message: 'Tokens per minute: Limit 6000, Requested 7000' } }, /one request/],
  ['model', 403, { error: { message: 'This model is not available in your region.' } }, /this region/],
  ['model', 403, { error: { code: 'unsupported_country_region_territory' } }, /this region/],
  ['model', 400, [{ error: { message: 'User location is not supported for the API use.' } }], /this region/],
  ['auth', 400, { error: { message: 'anthropic-workspace-id is required' } }, /Set ANTHROPIC_WORKSPACE_ID/],
  ['reply', 200, completion('{}', { finish_reason: 'content_filter: RECITATION' }), /declined.*RECITATION/],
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
  [429, { error: { message: 'Tokens per minute: Limit 30000, Used 25000, Requested 9000.' } }],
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

test.each([
  [200, { error: 'Unexpected endpoint (POST /chat/completions)' }],
  [404, '404 page not found'],
  [405, { detail: 'Method Not Allowed' }],
])('an address without /v1 says so at once: %i %j', async (status, body) => {
  const server = await wireServer(() => [status, body]);
  const error = await failure((await connect({ REFUTE_BASE_URL: server.url })).ask());
  expect(error.message).toMatch(new RegExp(`HTTP ${status}.*lacks /v1.*REFUTE_BASE_URL`));
  expect(server.requests).toHaveLength(1);
});

test('an address that needs no /v1 is not blamed for an unknown model', async () => {
  const server = await wireServer(() => [404, { error: 'No such model' }]);
  expect(await failure((await connect({ REFUTE_BASE_URL: server.url })).ask())).toMatchObject({
    code: 'model',
  });
});
