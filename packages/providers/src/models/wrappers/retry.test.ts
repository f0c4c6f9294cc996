import { once } from 'node:events';
import { createServer } from 'node:net';
import pLimit from 'p-limit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { completion, connect, failure, request, times, wireServer } from '#testing/model-calls.js';
import { explainHttpError } from '../http/explain-http-error.js';
import { HttpError } from '../http/http-error.js';
import { withRetry } from './retry.js';

test.each([
  ['seconds', () => [429, {}, { 'retry-after': '1' }], 1000],
  ['milliseconds', () => [503, {}, { 'retry-after-ms': '400', 'retry-after': '100' }], 400],
  ['a date', () => [429, {}, { 'retry-after': new Date(Date.now() + 1500).toUTCString() }], 490],
  ['Gemini’s body', () => [429, [{ error: { details: [{ retryDelay: '0.4s' }] } }]], 400],
])('waits as long as it is told in %s', async (_, answer, ms) => {
  const arrivals = [];
  const server = await wireServer(() =>
    arrivals.push(performance.now()) === 1 ? answer() : [200, completion()],
  );
  await (await connect(server.env)).ask();
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(ms);
});

test('does not wait for an hour', async () => {
  const server = await wireServer(() => [429, {}, { 'retry-after': '3600' }]);
  expect((await failure((await connect(server.env)).ask())).message).toMatch(/wait of 3600 s/);
});

test('a rate limit holds back every model of its provider and no other, until it is aborted', async () => {
  const limited = await wireServer(() => [429, {}, { 'retry-after': '100' }]);
  const free = await wireServer(() => [200, completion()]);
  const env = { ...limited.env, GEMINI_BASE_URL: free.url, GEMINI_API_KEY: 'k' };
  const { ask } = await connect(env, { models: ['a', 'b', 'gemini:c'] });
  const stop = new AbortController();
  const { signal } = stop;
  const calls = [];
  await new Promise((onRetry) => calls.push(failure(ask(request('?', { signal, onRetry })))));
  calls.push(failure(ask(request('?', { signal, model: 'b' }))));
  for (let call = 0; call < 5; call++) await ask(request('?', { model: 'gemini:c' }));
  stop.abort();
  expect(await Promise.all(calls)).toMatchObject([{ code: 'aborted' }, { code: 'aborted' }]);
  expect(limited.requests).toHaveLength(1);
});

test('1,000 calls to a dead server end after a few of them have tried', async () => {
  const socket = createServer();
  await once(socket.listen(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  await once(socket.close(), 'close');
  const { ask } = await connect({ REFUTE_BASE_URL: `http://127.0.0.1:${port}/v1` });
  const limit = pLimit(16);
  let retries = 0;
  const errors = await times(1000, () =>
    limit(() => failure(ask(request('?', { onRetry: () => retries++ })))),
  );
  expect(
    errors.filter(({ code, message }) => code === 'network' && /ECONNREFUSED.*REFUTE_BASE_URL/.test(message)),
  ).toHaveLength(1000);
  expect(retries).toBeLessThan(200);
});

test('a model that is down does not take another with it', async () => {
  const server = await wireServer(({ model }) => (model === 'down' ? [502, {}] : [200, completion()]));
  const { ask } = await connect(server.env, { models: ['down', 'up'] });
  await times(8, () => failure(ask()));
  expect((await ask(request('?', { model: 'up' }))).text).toBe('ok');
});

test.each([
  [529, {}, 40, 90],
  [503, { error: { message: 'The model is overloaded.' } }, 40, 90],
  [500, {}, 1, 4],
])('%i %j is tried for %i to %i seconds', async (status, body, least, most) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const error = explainHttpError(new HttpError(status, body), { endpoint: { label: 'It' }, model: 'm' });
  const started = Date.now();
  const failed = failure(
    withRetry({ complete: () => Promise.reject(error) }, { pausedUntil: 0 }).complete(request()),
  );
  await vi.runAllTimersAsync();
  expect(await failed).toBe(error);
  expect(Date.now() - started).toBeGreaterThan(least * 1000);
  expect(Date.now() - started).toBeLessThan(most * 1000);
});
