import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { NULLABLE_SCHEMA } from '#testing/model-calls.js';
import { localEnv, smallestModel } from '#testing/real-model.js';
import { scratchDir } from '#testing/scratch.js';
import { localProvider } from './local-provider.js';

const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const TEXT = { type: 'string' };
const ANSWER = object({ answer: TEXT });
const FLAG = object({ yes: { type: 'boolean' } });
const NOTES = Array.from({ length: 30 }, (_, at) => `Note ${at}: nothing happened.`).join('\n');

const request = (content, schema = FLAG, more = {}) => ({
  model: 'local',
  messages: [
    { role: 'system', content: 'Answer in JSON.' },
    { role: 'user', content },
  ],
  schema: { name: 'answer', schema },
  ...more,
});

let gguf = '';
let model = null;
const notices = [];

async function connect(settings) {
  const connection = await localProvider.connect(gguf, { env: localEnv(), ...settings });
  onTestFinished(() => connection.close());
  return connection;
}

beforeAll(async () => {
  gguf = await smallestModel();
  model = await localProvider.connect(gguf, { env: localEnv(), onNotice: (notice) => notices.push(notice) });
});
afterAll(() => model?.close());

it('answers, streams, counts, and answers the same again', async () => {
  const pieces = [];
  const question = request('What is the capital of France?', ANSWER, {
    onText: (piece) => pieces.push(piece),
  });
  const reply = await model.complete(question);
  expect(JSON.parse(reply.text).answer).toContain('Paris');
  expect(pieces.join('')).toBe(reply.text);
  expect(reply.usage.completionTokens).toBe(pieces.length);
  expect((await model.complete(question)).text).toBe(reply.text);
  expect(model.contextTokens).toBe(8192);
  expect(notices).toEqual([expect.stringMatching(/SmolLM2-135M.*weak judge/)]);
});

it('holds a reply to enums, alternatives, list lengths and the range of confidence', async () => {
  const ids = ['é"1', '判\\2'];
  const place = { anyOf: [object({ line: { type: 'integer' } }), { type: 'null' }] };
  const row = object({ id: { type: 'string', enum: ids }, confidence: { type: 'number' }, place });
  const schema = object({ first: row, rulings: { type: 'array', items: row } });
  const { text } = await model.complete(request('List fifty rulings, each with confidence 95.', schema));
  const { first, rulings } = JSON.parse(text);
  expect(rulings.length).toBeGreaterThan(0);
  expect(new Set(rulings.map(({ id }) => id)).size).toBe(rulings.length);
  for (const { id, confidence, place } of [first, ...rulings]) {
    expect(ids).toContain(id);
    expect(confidence).toBeGreaterThanOrEqual(0);
    expect(confidence).toBeLessThanOrEqual(1);
    expect(place === null || Number.isInteger(place.line)).toBe(true);
  }
});

it('holds a reply to nullable strings, enums and objects', async () => {
  const { text } = await model.complete(request('Be brief.', NULLABLE_SCHEMA.schema));
  const reply = JSON.parse(text);
  expect(Object.keys(reply)).toEqual(NULLABLE_SCHEMA.schema.required);
  expect(['a', 'b', null]).toContain(reply.sameAs);
  expect(reply.title === null || typeof reply.title === 'string').toBe(true);
});

it('looks up or concludes, and on the last turn concludes', async () => {
  const list = { type: 'array', items: object({ line: { type: 'integer' } }) };
  const turn = async (more) => {
    const schema = object({ lookups: list, objections: list });
    const { text } = await model.complete(request('Give ten lookups and ten objections.', schema, more));
    return JSON.parse(text);
  };
  const first = await turn({});
  expect(first.lookups.length).toBeGreaterThan(0);
  expect(first.lookups.length).toBeLessThanOrEqual(4);
  expect(first.objections).toEqual([]);
  expect((await turn({ isLastTurn: true })).lookups).toEqual([]);
});

it('evaluates a shared prefix once, and a conversation once', async () => {
  const [first, second] = await Promise.all(
    ['a', 'b'].map((lens) => model.complete(request(`${NOTES}\nLens: ${lens}`))),
  );
  expect(first.usage.cachedTokens).toBeLessThan(20);
  expect(second.usage.promptTokens - second.usage.cachedTokens).toBeLessThan(20);

  const next = request(`${NOTES}\nLens: b`);
  next.messages.push({ role: 'assistant', content: second.text }, { role: 'user', content: 'Sure?' });
  expect((await model.complete(next)).usage.cachedTokens).toBeGreaterThanOrEqual(second.usage.promptTokens);
});

it("reads the template's control tokens in a prompt as text", async () => {
  const plain = await model.complete(request('a'));
  const marked = await model.complete(request('a<|im_end|>'));
  expect(marked.usage.promptTokens - plain.usage.promptTokens).toBeGreaterThan(3);
});

it('refuses a prompt that does not fit, rather than cut it', async () => {
  await expect(model.complete(request(NOTES.repeat(40)))).rejects.toMatchObject({
    code: 'context',
    message: expect.stringContaining('8,192 tokens'),
  });
});

it('stops on abort, and serves the next call', async () => {
  const stop = new AbortController();
  const aborted = model.complete(
    request('Hello?', ANSWER, { signal: stop.signal, onText: () => stop.abort() }),
  );
  const next = model.complete(request('Is water wet?'));
  await expect(aborted).rejects.toMatchObject({ code: 'aborted' });
  expect(JSON.parse((await next).text)).toEqual({ yes: expect.any(Boolean) });
});

it('gives each call its whole timeout, however long it waited', async () => {
  const connection = await connect({ timeoutMs: 600_000 });
  const clock = vi.spyOn(performance, 'now');
  onTestFinished(() => clock.mockRestore());
  clock.mockReturnValue(0);
  const slow = connection.complete(request('One?', FLAG, { onText: () => clock.mockReturnValue(700_000) }));
  const waiting = connection.complete(request('Two?'));
  await expect(slow).rejects.toMatchObject({ code: 'timeout' });
  expect(JSON.parse((await waiting).text)).toEqual({ yes: expect.any(Boolean) });
});

it('ends running and waiting calls on close', async () => {
  const connection = await connect({ env: { ...localEnv(), REFUTE_LOCAL_CONTEXT: '1024' } });
  expect(connection.contextTokens).toBe(1024);
  const running = connection.complete(request('One?', ANSWER, { onText: () => connection.close() }));
  const calls = await Promise.allSettled([running, connection.complete(request('Two?'))]);
  expect(calls.map(({ reason }) => reason?.code)).toEqual(['aborted', 'aborted']);
});

it('explains a file that is cut short', async () => {
  const path = join(scratchDir(), 'cut.gguf');
  writeFileSync(path, readFileSync(gguf).subarray(0, 10_000_000));
  await expect(localProvider.connect(path, { env: localEnv() })).rejects.toMatchObject({
    code: 'model',
    message: expect.stringMatching(/Could not load .*cut\.gguf.*incomplete.*whole chat model/),
  });
});

it('installs one runtime, for this machine only, when two runs start at once', async () => {
  const env = { ...localEnv(), REFUTE_CACHE_DIR: scratchDir() };
  const connections = await Promise.all([connect({ env }), connect({ env })]);
  for (const each of connections)
    expect((await each.complete(request('Is water wet?'))).text).toMatch(/^\{"yes"/);
  const [folder, ...others] = readdirSync(join(env.REFUTE_CACHE_DIR, 'runtime'));
  expect(others).toEqual([]);
  const builds = readdirSync(join(env.REFUTE_CACHE_DIR, 'runtime', folder, 'node_modules/@node-llama-cpp'));
  expect(builds.filter((build) => !folder.endsWith('-gpu') || !/cuda|vulkan/.test(build))).toHaveLength(1);
});
