import { fileURLToPath } from 'node:url';
import { checkProviders, resolveModels } from '@refute/providers';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { connect, failure, request, wireServer } from '#testing/model-calls.js';
import { cleanEnv } from '#testing/scratch.js';
import { ollama } from './hosted/ollama.js';

test.each([
  [[], { OPENROUTER_API_KEY: 'k', OPENAI_API_KEY: 'k' }, ['~anthropic/claude-sonnet-latest']],
  [[], { OPENROUTER_API_KEY: '', OPENAI_API_KEY: 'k' }, ['openai:gpt-6.1-terra']],
  [[], { ANTHROPIC_API_KEY: 'k' }, ['anthropic:claude-sonnet-5-6']],
  [[], { GEMINI_API_KEY: 'k' }, ['gemini:gemini-3.8-flash']],
  [[], { REFUTE_BASE_URL: 'http://127.0.0.1:1', OPENAI_API_KEY: 'k' }, ['default']],
  [[], { REFUTE_MODEL: 'ollama:a:8b', OPENAI_API_KEY: 'k' }, ['ollama:a:8b']],
  [
    [' a/b:free', 'OpenAI:x', 'claude', 'claude-x', ''],
    { REFUTE_MODEL: 'z' },
    ['a/b:free', 'openai:x', 'claude', 'claude-x'],
  ],
  [['local'], {}, [expect.stringMatching(/^local:.+/)]],
])('resolves %j with %j', (named, env, names) => {
  expect(resolveModels(named, env)).toEqual(names);
});

test('with no model it lists the ways to get one, --local first', () => {
  expect(() => resolveModels([], {})).toThrow(/^[^\n]*\n {2}--local.*OPENROUTER_API_KEY/s);
  expect(() => resolveModels(['ollama:'], {})).toThrow(/ollama:NAME/);
});

test.each([
  ['vendor/model', 'OPENROUTER_API_KEY'],
  ['openai:x', 'OPENAI_API_KEY'],
  ['anthropic:x', 'ANTHROPIC_API_KEY'],
  ['gemini:x', 'GEMINI_API_KEY'],
])('%s fails at once without %s', async (model, name) => {
  const error = await failure(connect({ [name]: ' ', REFUTE_API_KEY: 'k' }, { models: [model] }));
  expect(error).toMatchObject({ code: 'auth', message: expect.stringContaining(name) });
});

test('a model that was not connected is named', async () => {
  const { ask } = await connect((await wireServer(() => {})).env);
  expect((await failure(ask(request('?', { model: 'other' })))).message).toMatch(/other is not connected/);
});

test.each([
  [undefined, 'http://127.0.0.1:11434'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':8000', 'http://127.0.0.1:8000'],
  ['box:80', 'http://box'],
  ['[::1]', 'http://[::1]:11434'],
  ['https://box/v1/', 'https://box'],
])('OLLAMA_HOST %s means %s', (OLLAMA_HOST, address) => {
  expect(ollama.address({ OLLAMA_HOST })).toBe(address);
});

test('the check asks named servers only, calls no model and shows no key', async () => {
  const server = await wireServer((_, response) => [response.req.url === '/api/tags' ? 200 : 401, {}]);
  const env = cleanEnv({
    ...server.env,
    PATH: '',
    REFUTE_API_KEY: 'secret-key',
    OLLAMA_HOST: server.url,
    OPENAI_API_KEY: 'secret-key',
    OPENAI_BASE_URL: server.url,
  });
  const checks = await checkProviders({ env, timeoutMs: 30_000 });
  expect(Object.fromEntries(checks.map(({ name, ready }) => [name, ready]))).toMatchObject({
    REFUTE_BASE_URL: false,
    ollama: true,
    openai: true,
    gemini: false,
  });
  expect(server.requests.map(({ method, url }) => `${method} ${url}`).sort()).toEqual([
    'GET /api/tags',
    'GET /v1/models',
  ]);
  expect(JSON.stringify(checks)).not.toContain('secret-key');
});

test('importing the package loads neither undici nor zod', async () => {
  const entry = fileURLToPath(new URL('../index.ts', import.meta.url));
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  const loaded = new Set(Object.values(metafile.outputs).map(({ entryPoint }) => entryPoint));
  for (const file of loaded) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind === 'import-statement') loaded.add(path);
  }
  expect([...loaded].some((path) => path.endsWith('connect-models.ts'))).toBe(true);
  expect([...loaded].filter((path) => /^(undici|zod)/.test(path))).toEqual([]);
});
