import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completion, connect, failure, request, SCHEMA, times, wireServer } from '#testing/model-calls.js';
import { scratchDir } from '#testing/scratch.js';

const counting = () => wireServer((_, __, number) => [200, completion(`reply ${number}`)]);
const entries = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((path) => path.includes('.'))
    .map((path) => join(dir, path));

test('a second run pays nothing, whatever its key, and no key is stored', async () => {
  const server = await counting();
  const cacheDir = join(scratchDir(), 'new', 'folder');
  await (await connect({ ...server.env, REFUTE_API_KEY: 'first-key' }, { cacheDir })).ask();
  const { ask } = await connect({ ...server.env, REFUTE_API_KEY: 'second-key' }, { cacheDir });
  expect(await ask(request(undefined, { onText() {} }))).toEqual({
    text: 'reply 1',
    usage: { calls: 0, promptTokens: 0, completionTokens: 0 },
  });
  expect(readFileSync(entries(cacheDir)[0], 'utf8')).not.toContain('first-key');
});

test('the prompt, schema, model and address each keep replies apart', async () => {
  const server = await counting();
  const cacheDir = scratchDir();
  const { ask } = await connect(server.env, { cacheDir, models: ['m', 'other'] });
  await ask();
  await ask(request('Is it so!'));
  await ask(request(undefined, { schema: { ...SCHEMA, schema: { type: 'object' } } }));
  await ask(request(undefined, { model: 'other' }));
  await (await connect({ REFUTE_BASE_URL: `${server.url}/v2` }, { cacheDir })).ask();
  expect(server.requests).toHaveLength(5);
});

test('it holds no error and no reply that the caller rejects', async () => {
  const server = await wireServer((_, __, number) => [
    200,
    number === 1 ? { error: { code: 400 } } : completion('prose'),
  ]);
  const cacheDir = scratchDir();
  const { ask } = await connect(server.env, { cacheDir });
  await failure(ask());
  expect((await ask(request('?', { accepts: async () => false }))).text).toBe('prose');
  expect(entries(cacheDir)).toEqual([]);
});

test.each([
  ['emptied', () => ''],
  ['cut short', (text) => text.slice(0, 30)],
  ['null', () => 'null'],
  ['altered', (text) => text.replace('reply', 'replY')],
  ['of another version', (text) => text.replace('"schemaVersion":1', '"schemaVersion":2')],
])('an entry that is %s is a miss, and is mended', async (_, damage) => {
  const cacheDir = scratchDir();
  const { ask } = await connect((await counting()).env, { cacheDir });
  await ask();
  const [path] = entries(cacheDir);
  writeFileSync(path, damage(readFileSync(path, 'utf8')));
  expect([(await ask()).text, (await ask()).text]).toEqual(['reply 2', 'reply 2']);
});

test('two runs at once leave whole entries and nothing else', async () => {
  const server = await counting();
  const cacheDir = scratchDir();
  const run = async () => {
    const { ask, notices } = await connect(server.env, { cacheDir });
    const replies = await times(30, (index) => ask(request(`claim ${index}`)));
    expect(notices).toEqual([]);
    return replies.filter(({ usage }) => usage.calls === 0).length;
  };
  await times(2, run);
  expect([await run(), entries(cacheDir).length]).toEqual([30, 30]);
});

test('a cache that cannot be written loses no reply, and says so once', async () => {
  const shards = Array.from({ length: 256 }, (_, index) => [
    index.toString(16).padStart(2, '0'),
    'in the way',
  ]);
  const { ask, notices } = await connect((await counting()).env, {
    cacheDir: scratchDir(Object.fromEntries(shards)),
  });
  expect([(await ask()).text, (await ask()).text]).toEqual(['reply 1', 'reply 2']);
  expect(notices).toEqual([expect.stringMatching(/Cannot write to the cache/)]);
});

test('a file is refused as a cache folder', async () => {
  const cacheDir = join(scratchDir({ file: '' }), 'file');
  await expect(connect((await counting()).env, { cacheDir })).rejects.toThrow(/Give --cache a folder/);
});

test('a stored cache still answers', async () => {
  const cacheDir = scratchDir();
  cpSync(new URL('../../../fixtures/cache', import.meta.url), cacheDir, { recursive: true });
  // With a batch file to write, a miss calls nobody.
  const { ask } = await connect(
    {},
    { models: ['openai:m'], cacheDir, batchOut: join(cacheDir, 'calls.jsonl') },
  );
  const stored = (content) =>
    ask({
      model: 'openai:m',
      messages: [{ role: 'user', content }],
      schema: { name: 'verdict', schema: { type: 'object' } },
      accepts: async (text) => text !== 'prose',
    });
  expect((await stored('asked directly')).text).toBe('{"refuted":true}');
  expect((await stored('asked in a batch')).text).toBe('prose');
});

test('who speaks and the output cap are no part of the key', async () => {
  const server = await wireServer(() => [200, completion()]);
  const cacheDir = scratchDir();
  await (await connect(server.env, { cacheDir })).ask();
  await (await connect(server.env, { cacheDir, maxOutputTokens: 500 })).ask(
    request(undefined, { speaker: { role: 'judge' } }),
  );
  expect(server.requests).toHaveLength(1);
});
