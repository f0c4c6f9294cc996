import { inspect } from 'node:util';
import { claimTarget, pickLenses, runPanel } from '@refute/core';
import { OpenRouterClient } from '@refute/providers';
import { afterEach, expect, test, vi } from 'vitest';
import { completion, failure, request, wireServer } from '#testing/model-calls.js';
import { modelServer } from '#testing/model-server.js';
import { holds, objects } from '#testing/replies.js';
import { defaultEndpoint } from './default-endpoint.js';

afterEach(() => vi.unstubAllEnvs());

test('runs a panel on a keyless server and keeps a tally', async () => {
  const server = await modelServer(() => objects());
  vi.stubEnv('OPENROUTER_API_KEY', 'sk-or-for-openrouter-only');
  vi.stubEnv('REFUTE_API_KEY', 'for-another-server');
  const client = new OpenRouterClient({ baseUrl: server.baseUrl });
  const result = await runPanel(client, claimTarget('Every prime is odd.'), {
    lenses: pickLenses(5),
    model: 'm',
  });
  expect(result.outcome).toBe('refuted');
  expect(client.usage.calls).toBe(5);
  expect(client.usage.promptTokens).toBe(
    server.calls.reduce((sum, call) => sum + Math.ceil(call.prompt.length / 4), 0),
  );
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(Array(5).fill(undefined));
  expect(Object.keys(server.requests[0].body)).not.toContain('temperature');
});

test('takes its server, key and model from the environment', async () => {
  const server = await modelServer(() => holds());
  for (const [name, value] of Object.entries({ ...server.env, REFUTE_API_KEY: ' own-key\n' }))
    vi.stubEnv(name, value);
  await new OpenRouterClient().complete(request('?', { model: '' }));
  expect(server.requests).toMatchObject([
    {
      url: '/v1/chat/completions',
      headers: { authorization: 'Bearer own-key' },
      body: { model: 'scripted' },
    },
  ]);
});

test('tallies cached tokens, cost, and a reply that it threw away', async () => {
  const usage = {
    prompt_tokens: 10,
    completion_tokens: 2,
    prompt_tokens_details: { cached_tokens: 4 },
    cost: 0.25,
  };
  const server = await wireServer((_, __, number) => [200, completion(number === 1 ? '' : 'ok', { usage })]);
  const client = new OpenRouterClient({ baseUrl: server.url });
  await client.complete(request());
  expect(client.usage).toEqual({
    calls: 2,
    promptTokens: 20,
    cachedTokens: 8,
    completionTokens: 4,
    costUsd: 0.5,
  });
});

test('names the variable when it has no key', () => {
  expect(() => new OpenRouterClient()).toThrow(/No API key.*OPENROUTER_API_KEY/);
});

test('pairs each key with its own address only', () => {
  const env = { OPENROUTER_API_KEY: 'router', REFUTE_API_KEY: 'own' };
  const own = { ...env, REFUTE_BASE_URL: 'http://127.0.0.1:1/v1' };
  const pair = (...args) => [defaultEndpoint(...args).baseUrl.host, defaultEndpoint(...args).key];
  expect(pair(env)).toEqual(['openrouter.ai', 'router']);
  expect(pair(own)).toEqual(['127.0.0.1:1', 'own']);
  expect(pair({ ...own, REFUTE_API_KEY: '' })).toEqual(['127.0.0.1:1', undefined]);
  expect(pair(own, { apiKey: 'given' })).toEqual(['openrouter.ai', 'given']);
});

test.each(['/v1/', '/v1/chat/completions', '/v1?api-version=1'])(
  'understands the base URL %s',
  async (path) => {
    const server = await wireServer(() => [200, completion()]);
    await new OpenRouterClient({ baseUrl: server.url + path }).complete(request());
    expect(server.requests[0].url).toBe(`/v1/chat/completions${path.includes('?') ? '?api-version=1' : ''}`);
  },
);

test.each([
  [{ baseUrl: 'sk-secret-value' }, /not a web address/],
  [{ baseUrl: 'localhost:8080' }, /not a web address/],
  [{ baseUrl: 'http://me:secret-value@127.0.0.1' }, /user name or password/],
  [{ apiKey: 'secret-value\nmore' }, /line break/],
])('refuses %j without repeating it', (options, message) => {
  expect(() => new OpenRouterClient(options)).toThrow(message);
  expect(() => new OpenRouterClient(options)).not.toThrow(/secret-value/);
});

test('keeps a key that the server echoes out of errors and replies', async () => {
  const apiKey = 'sk-0123456789abcdef';
  const server = await wireServer((_, __, number) =>
    number === 1
      ? [401, { error: { message: `Bad key:${apiKey} or sk-012****cdef \x1b[31m` } }]
      : [200, completion(`Bearer ${apiKey}`)],
  );
  const client = new OpenRouterClient({ baseUrl: server.url, apiKey });
  const error = await failure(client.complete(request()));
  expect(error.code).toBe('auth');
  expect(inspect([error, client], { depth: 9 })).not.toMatch(/sk-012|cdef|\[31m/);
  expect((await client.complete(request())).text).toBe('Bearer [key]');
});

test('does not follow a redirect', async () => {
  const other = await wireServer(() => [200, completion()]);
  const server = await wireServer(() => [307, {}, { location: other.url }]);
  const error = await failure(new OpenRouterClient({ baseUrl: server.url, apiKey: 'k' }).complete(request()));
  expect(error.message).toMatch(/redirected.*final address/);
  expect(other.requests).toEqual([]);
});
