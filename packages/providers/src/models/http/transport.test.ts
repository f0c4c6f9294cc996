import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { completion, connect, failure, request, times, wireServer } from '#testing/model-calls.js';

test.each([
  ['headers that never come', () => {}],
  ['a body that stalls', (response) => void response.writeHead(200).write('{')],
  [
    'endless keep-alive comments',
    (response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const timer = setInterval(() => response.write(': wait\n\n'), 20);
      response.on('close', () => clearInterval(timer));
    },
  ],
])('the timeout governs %s, and the call is tried twice', async (_, stall) => {
  const server = await wireServer((_, response) => stall(response));
  const retries = [];
  const { ask } = await connect(server.env, { timeoutMs: 300 });
  const error = await failure(ask(request('?', { onRetry: (retry) => retries.push(retry) })));
  expect(error).toMatchObject({ code: 'timeout', message: expect.stringMatching(/0\.3 s.*--timeout/) });
  expect(retries).toHaveLength(1);
});

test('a timeout beyond what a timer holds does not fire at once', async () => {
  const server = await wireServer(
    () => new Promise((resolve) => setTimeout(resolve, 50, [200, completion()])),
  );
  expect((await (await connect(server.env, { timeoutMs: 1e12 })).ask()).text).toBe('ok');
});

test('64 calls are in flight at once, and one signal hangs up on them all without a warning', async () => {
  const stop = new AbortController();
  const closed = [];
  const warnings = [];
  const warn = (warning) => warnings.push(warning);
  process.on('warning', warn);
  onTestFinished(() => void process.off('warning', warn));
  const server = await wireServer((_, response) => {
    if (closed.push(once(response, 'close')) === 64) stop.abort();
  });
  const { ask } = await connect(server.env);
  const errors = await times(64, () => failure(ask(request('?', { signal: stop.signal }))));
  await Promise.all(closed);
  expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['aborted']));
  expect([server.requests.length, warnings]).toEqual([64, []]);
});

describe('a proxy', () => {
  const answering = (text) => wireServer(() => [200, completion(text)]);

  test.each([
    ['HTTP_PROXY', {}, 'proxy'],
    ['http_proxy', {}, 'proxy'],
    ['HTTP_PROXY', { http_proxy: '', NO_PROXY: 'example.test' }, 'proxy'],
    ['HTTP_PROXY', { NO_PROXY: 'localhost, 127.0.0.1' }, 'direct'],
    ['http_proxy', { no_proxy: '*' }, 'direct'],
    ['HTTPS_PROXY', {}, 'direct'],
  ])('in %s with %j: %s', async (name, more, route) => {
    const [server, proxy] = await Promise.all([answering('direct'), answering('proxy')]);
    const { ask } = await connect({ ...server.env, [name]: new URL(proxy.url).host, ...more });
    expect((await ask()).text).toBe(route);
    expect(proxy.requests.map(({ url }) => url)).toEqual(
      route === 'proxy' ? [`${server.url}/v1/chat/completions`] : [],
    );
  });

  test.each([
    ['refuses', 'HTTP/1.1 403 Forbidden\r\n\r\n', /403/],
    ['hangs up', '', /Proxy Connection failed/],
  ])('that %s a tunnel is named, and sees no key', async (_, answer, cause) => {
    const target = await answering('direct');
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url, headers }, socket) => {
      tunnels.push({ url, headers });
      socket.on('error', () => {}).end(answer);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const host = `127.0.0.1:${proxy.address().port}`;
    const env = {
      REFUTE_BASE_URL: target.url.replace('http', 'https'),
      REFUTE_API_KEY: 'secret-key',
      https_proxy: `http://me:secret-word@${host}`,
    };
    const { message } = await failure((await connect(env, { timeoutMs: 5000 })).ask());
    expect(message).toMatch(cause);
    expect(message).toContain(`proxy ${host}`);
    expect(tunnels[0].url).toBe(new URL(target.url).host);
    expect(tunnels.length).toBeLessThan(10);
    expect(message + JSON.stringify(tunnels)).not.toContain('secret');
  });

  test('with an address that cannot be read is refused at once', async () => {
    const { env } = await answering('direct');
    await expect(connect({ ...env, HTTP_PROXY: 'ftp://x y' })).rejects.toThrow(/HTTP_PROXY is not/);
  });
});
