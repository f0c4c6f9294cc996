import { setTimeout as sleep } from 'node:timers/promises';
import { context } from '@actions/github';
import { expect, test, vi } from 'vitest';
import { httpServer, sendJson } from '#testing/http-server.js';
import { connectGitHub } from './client.js';

// Too long to wait for in a run of the bundle.
vi.mock('node:timers/promises', () => ({ setTimeout: vi.fn() }));
vi.mock('@actions/core', () => ({ info: vi.fn() }));

test('a secondary rate limit that names no wait gets a minute, twice', async () => {
  const server = await httpServer((_, response) =>
    sendJson(response, 403, { message: 'You have exceeded a secondary rate limit.' }),
  );
  vi.stubEnv('GITHUB_REPOSITORY', 'acme/shop');
  context.apiUrl = server.url;
  await expect(connectGitHub('token').api.request('GET /user')).rejects.toMatchObject({ code: 'rate-limit' });
  expect(sleep.mock.calls).toEqual([[60_000], [60_000]]);
  expect(server.requests).toHaveLength(3);
});
