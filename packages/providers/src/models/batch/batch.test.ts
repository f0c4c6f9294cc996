import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claimTarget, pickLenses, runPanel } from '@refute/core';
import { expect, test } from 'vitest';
import { completion, connect, failure, request, times, wireServer } from '#testing/model-calls.js';
import { objects } from '#testing/replies.js';
import { scratchDir } from '#testing/scratch.js';
import { BatchRequests } from './batch-requests.js';

const linesIn = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const result = ({ custom_id }, body) => ({ custom_id, response: { status_code: 200, body }, error: null });

function files() {
  const dir = scratchDir();
  const paths = {
    cacheDir: join(dir, 'cache'),
    batchOut: join(dir, 'calls.jsonl'),
    batchIn: join(dir, 'results.jsonl'),
  };
  const answer = (lines) =>
    writeFileSync(paths.batchIn, lines.map((line) => JSON.stringify(line)).join('\n'));
  return { dir, paths, answer, first: { ...paths, batchIn: undefined } };
}

async function record(options, amount, env = {}) {
  const models = await connect(env, options);
  for (let index = 0; index < amount; index++) await failure(models.ask(request(`claim ${index}`)));
  await models.close();
  return linesIn(options.batchOut);
}

test('a panel runs with no key, and a repair takes another round', async () => {
  const { paths, answer, first } = files();
  const model = 'openai:gpt-6-luna';
  const round = async (options) => {
    const models = await connect({}, { ...options, models: [model] });
    const { outcome, reduced } = await runPanel(models.client, claimTarget('All primes are odd.'), {
      lenses: pickLenses(3),
      model,
    });
    await models.close();
    return { outcome, reduced, pending: linesIn(paths.batchOut), notices: models.notices.join(' ') };
  };
  const vote = completion(JSON.stringify(objects()));

  const one = await round(first);
  expect(one).toMatchObject({ outcome: 'inconclusive', notices: expect.stringMatching(/3 pending calls/) });
  expect(one.pending[0]).toMatchObject({
    method: 'POST',
    url: '/v1/chat/completions',
    body: { model: 'gpt-6-luna', max_completion_tokens: 8192, response_format: { type: 'json_schema' } },
  });
  answer(one.pending.map((line, index) => result(line, index ? vote : completion('Some prose.'))).reverse());

  const two = await round(paths);
  expect(two.pending).toHaveLength(1);
  expect(two.pending[0].body.messages).toContainEqual({ role: 'assistant', content: 'Some prose.' });
  answer([result(two.pending[0], vote)]);

  expect(await round(paths)).toMatchObject({ outcome: 'refuted', reduced: false, pending: [] });
});

test('failed lines are counted and stay pending; old vLLM lines are read', async () => {
  const { paths, answer, first } = files();
  const calls = await record(first, 6);
  answer([
    { custom_id: calls[0].custom_id, response: completion('old shape') },
    { custom_id: calls[1].custom_id, response: null, error: { code: 'batch_expired', message: 'Expired' } },
    { custom_id: calls[2].custom_id, response: { status_code: 500, body: completion('x') } },
    result(calls[3], completion('cut', { finish_reason: 'length' })),
    result(calls[4], { choices: [] }),
    result({ custom_id: '../elsewhere' }, completion()),
  ]);
  const { ask, notices } = await connect({}, { ...paths, batchOut: undefined });
  const outcomes = await times(6, (index) =>
    ask(request(`claim ${index}`)).then(
      ({ text }) => text,
      ({ code }) => code,
    ),
  );
  expect(outcomes).toEqual(['old shape', ...Array(5).fill('pending')]);
  expect(notices).toEqual([
    expect.stringMatching(/Read 1 reply.*4 calls failed.*line 2: Expired.*Skipped 1 line/),
  ]);
});

test.each([
  ['a BOM, CRLF and blank lines', (text) => `\ufeff${text}\r\n\r\n`],
  ['UTF-16, as PowerShell redirects', (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le')],
])('results saved with %s are read, and the run goes on live', async (_, save) => {
  const server = await wireServer(() => [200, completion('live')]);
  const { paths, first } = files();
  const [call] = await record(first, 2, server.env);
  writeFileSync(paths.batchIn, save(JSON.stringify(result(call, completion('batché')))));
  const { ask } = await connect(server.env, { ...paths, batchOut: undefined });
  expect(await times(2, (index) => ask(request(`claim ${index}`)))).toMatchObject([
    { text: 'batché' },
    { text: 'live' },
  ]);
  expect(server.requests).toHaveLength(1);
});

test('a file holds one model, and a repeated call once', async () => {
  const { dir, first } = files();
  const { ask, close } = await connect({}, { ...first, models: ['b', 'a'] });
  for (const model of ['b', 'a', 'a']) await failure(ask(request('?', { model })));
  await close();
  const modelsIn = (name) => linesIn(join(dir, name)).map(({ body }) => body.model);
  expect([modelsIn('calls.jsonl'), modelsIn('calls.2.jsonl')]).toEqual([['a'], ['b']]);
});

test('a file is split at its limits, and parts of an earlier round are emptied', async () => {
  const { dir, paths } = files();
  const write = async (limits) => {
    const requests = await BatchRequests.open(paths.batchOut, undefined, limits);
    for (let id = 0; id < 5; id++) requests.add(String(id).repeat(64), request());
    await requests.write();
    return readdirSync(dir)
      .map((name) => linesIn(join(dir, name)).length)
      .sort();
  };
  expect(await write({ requests: 3, bytes: 1e6 })).toEqual([2, 3]);
  expect(await write({ requests: 9, bytes: statSync(paths.batchOut).size - 1 })).toEqual([1, 2, 2]);
  expect(await write()).toEqual([0, 0, 5]);
});

test('misuse is refused before any call', async () => {
  const { dir, paths, first } = files();
  const refusal = async (options) => (await failure(connect({}, options))).message;
  expect(await refusal({ batchOut: paths.batchOut })).toMatch(/--batch-out needs --cache/);
  expect(await refusal({ batchIn: paths.batchIn })).toMatch(/--batch-in needs --cache/);
  expect(await refusal(paths)).toMatch(/Cannot read.*results\.jsonl/);
  expect(await refusal({ ...paths, batchIn: paths.batchOut })).toMatch(/overwrite/);
  expect(await refusal({ ...first, batchOut: join(dir, 'no', 'calls') })).toMatch(/Cannot write/);
  expect(await refusal({ ...first, models: ['anthropic:x'] })).toMatch(/cannot be asked through/);
  await record(first, 1);
  expect(await refusal({ cacheDir: paths.cacheDir, batchIn: paths.batchOut })).toMatch(/holds requests/);
  writeFileSync(paths.batchIn, 'not results');
  expect(await refusal(paths)).toMatch(/holds no batch results/);
});
