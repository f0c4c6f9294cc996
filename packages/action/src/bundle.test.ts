import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bundleAction, freshAction } from '#testing/github/runner.js';
import { openScene } from '#testing/github/scene.js';
import { repoPath } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const action = freshAction();
const bundle = join(action, 'bundle');

test('the check passes on a current bundle, and fails on any other', async () => {
  const copy = scratchDir();
  cpSync(bundle, copy, { recursive: true });
  await bundleAction('--check', copy);
  appendFileSync(join(copy, 'index.mjs'), ';');
  await expect(bundleAction('--check', copy)).rejects.toThrow('index.mjs is out of date');
});

test('the bundle does not depend on where it was made, and credits what it holds', () => {
  const code = readFileSync(join(bundle, 'index.mjs'), 'utf8');
  expect(code.includes(repoPath(''))).toBe(false);
  // On Windows, pnpm shortens a folder's name that is longer than this.
  expect(code.match(/\.pnpm\/[^/]{61,}|\.\.\/node_modules/g)).toBeNull();
  expect(readFileSync(join(bundle, 'third-party.txt'), 'utf8')).toMatch(
    /^== @actions\/core .*\n\n.*MIT.*^== zod /ms,
  );
});

test('the bundle holds one undici, and nothing for local models, agent programs or terminals', () => {
  const notices = readFileSync(join(bundle, 'third-party.txt'), 'utf8');
  const packages = [...notices.matchAll(/^== (\S+) /gm)].map(([, name]) => name);
  expect(packages.filter((name) => name === 'undici')).toHaveLength(1);
  expect(
    packages.filter((name) => /^(smol-toml|commander|cli-progress|ink|@huggingface)/.test(name)),
  ).toEqual([]);
  expect(readFileSync(join(bundle, 'index.mjs'), 'utf8').includes('node-llama-cpp')).toBe(false);
});

test("with that undici, GitHub's toolkit still goes through a proxy", async () => {
  const scene = await openScene(action);
  const proxy = createServer().on('connect', (_, client) => {
    const github = connect(new URL(scene.github.url).port, '127.0.0.1');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const socket of [client, github]) socket.on('error', () => {});
    client.pipe(github).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  // The toolkit takes no proxy to loopback, and this name is reserved: only the proxy can serve it.
  const env = {
    GITHUB_API_URL: 'http://github.invalid',
    HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}`,
  };
  await scene.run({}, { env });
  expect(scene.comment()).toContain('REFUTED');
});
