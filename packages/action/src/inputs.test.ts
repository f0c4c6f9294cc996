import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LENSES } from '@refute/core';
import { settingsOf } from '@refute/jobs';
import { describe, expect, test } from 'vitest';
import { freshAction, MANIFEST, pullEvent, queueEvent } from '#testing/github/runner.js';
import { FIXED, KEY, openScene } from '#testing/github/scene.js';
import { TOKEN } from '#testing/github/server.js';
import { scratchDir } from '#testing/scratch.js';
import { chooseModels } from './choose-models.js';

const action = freshAction();

describe('without a key', () => {
  test.each([
    ['a fork', { from: 'other/shop' }],
    ['a deleted fork', { from: null }],
    ['Dependabot', { author: 'dependabot[bot]' }],
  ])('a pull request from %s is skipped in plain sight', async (_, origin) => {
    const scene = await openScene(action, { canWrite: false });
    const workspace = scratchDir();
    const inputs = { 'api-key': '', 'fail-on-refuted': true, 'sarif-file': 'r.sarif' };
    const run = await scene.run(inputs, { event: pullEvent(scene.pull, origin), workspace });

    expect(run).toMatchObject({ code: 0, outputs: { outcome: 'skipped' } });
    expect(run.warnings).toMatchObject([{ message: expect.stringContaining('Not reviewed') }]);
    expect(run.summary).toContain('SKIPPED: nothing was reviewed');
    const [{ invocations }] = JSON.parse(readFileSync(join(workspace, 'r.sarif'), 'utf8')).runs;
    expect(invocations).toMatchObject([{ executionSuccessful: false }]);
    expect([scene.model.requests, scene.github.requests]).toEqual([[], []]);
  });

  test.each([pullEvent, queueEvent])('anything else fails (%#)', async (event) => {
    const scene = await openScene(action);
    const run = await scene.run({ 'api-key': ' ' }, { event: event(scene.pull) });
    expect(run).toMatchObject({ code: 1, outputs: { outcome: 'inconclusive' } });
    expect(run.errors[0].message).toContain('There is no API key');
    expect(run.summary).toContain('There is no API key');
  });
});

describe('a key', () => {
  test.each(['api-key', 'openrouter-api-key'])(
    'from %s goes to the model alone, as the token to GitHub',
    async (name) => {
      const scene = await openScene(action);
      const run = await scene.run({ 'api-key': '', [name]: `${KEY}\n` });
      expect(run.masks).toEqual([KEY, TOKEN]);
      expect(new Set(scene.model.requests.map(({ headers }) => headers.authorization))).toEqual(
        new Set([`Bearer ${KEY}`]),
      );
      expect(JSON.stringify(scene.model.requests)).not.toContain(TOKEN);
      expect(JSON.stringify(scene.github.requests)).not.toContain(KEY);
    },
  );

  test('can be "none" for a server that needs none', async () => {
    const scene = await openScene(action, { change: FIXED });
    expect(await scene.run({ 'api-key': 'none' })).toMatchObject({
      masks: [TOKEN],
      outputs: { outcome: 'survived' },
    });
  });

  // Checked without a run, since these are about the providers' real addresses.
  const choose = (inputs, env = {}) =>
    chooseModels({ apiKey: '', openRouterKey: '', baseUrl: '', models: [], ...inputs }, env);

  test.each([
    [{ apiKey: 'sk-or-k' }, {}, 'OPENROUTER_API_KEY'],
    [{ apiKey: 'AQ.k' }, {}, 'GEMINI_API_KEY'],
    [{ apiKey: 'k', models: ['a/b'] }, {}, 'OPENROUTER_API_KEY'],
    [{ apiKey: 'sk-ant-k' }, {}, 'ANTHROPIC_API_KEY'],
    [{ apiKey: 'k', models: ['openai:a'] }, {}, 'OPENAI_API_KEY'],
    [{ apiKey: 'k' }, { REFUTE_MODEL: 'gemini:a' }, 'GEMINI_API_KEY'],
    [{ apiKey: 'k', models: ['openai:a', 'anthropic:b'] }, { OPENAI_API_KEY: 'o' }, 'ANTHROPIC_API_KEY'],
    [{ openRouterKey: 'k', models: ['a/b:free'] }, {}, 'OPENROUTER_API_KEY'],
  ])('in %o beside %o is read as %s alone', (inputs, env, variable) => {
    expect(choose(inputs, env).env).toEqual({ ...env, [variable]: inputs.apiKey ?? inputs.openRouterKey });
  });

  test.each([
    [{ apiKey: 'sk-ant-k', models: ['a/b'] }, {}, 'a key for Anthropic'],
    [{ apiKey: 'k', models: ['openai:a', 'anthropic:b'] }, {}, 'several providers'],
    [{ openRouterKey: 'k', models: ['openai:a'] }, {}, 'set OPENAI_API_KEY'],
    [{ openRouterKey: 'k' }, { REFUTE_BASE_URL: 'http://127.0.0.1:1' }, 'set REFUTE_API_KEY'],
    [{ apiKey: 'k' }, {}, 'does not show whose key it is'],
    [{ apiKey: 'k', examiner: 'openai:a' }, {}, 'does not show whose key it is'],
    [{ openRouterKey: 'AQ.k' }, {}, 'a key for Gemini'],
    [{ apiKey: 'sk-or-k', examiner: 'codex' }, {}, 'no local model or agent program'],
    [{ apiKey: 'sk-or-k', examiner: 'openai:a' }, {}, 'set OPENAI_API_KEY'],
    [{ apiKey: 'none' }, {}, 'Name that server in base-url'],
    [{ apiKey: 'k', models: ['claude'] }, {}, 'no local model or agent program'],
    [{ apiKey: 'k' }, { REFUTE_MODEL: 'local' }, 'no local model or agent program'],
    [{ apiKey: 'k', baseUrl: 'http://127.0.0.1:1', models: ['openai:a'] }, {}, 'every model has one'],
  ])('in %o beside %o is refused: %s', (inputs, env, message) => {
    expect(() => choose(inputs, env)).toThrow(message);
  });
});

test.each([
  [{ budget: '400k' }, 'budget is "400k"'],
  [{ refuters: '0' }, 'refuters is "0"'],
  [{ 'max-diff-bytes': '1.5' }, 'max-diff-bytes is "1.5"'],
  [{ threshold: '6' }, 'threshold'],
  [{ lenses: 'security; style' }, 'Unknown lens "security; style"'],
  [{ 'fail-on-refuted': 'ture' }, 'Give true or false'],
  [{ 'openrouter-api-key': 'another-key' }, 'differ'],
  [{ 'github-token': '' }, 'github-token is empty'],
  [{ 'sarif-file': '.' }, 'it is a folder'],
  [{ findings: 'a.sarif', 'sarif-file': './a.sarif' }, 'it holds the findings'],
])('%o fails the step before any request', async (inputs, message) => {
  const scene = await openScene(action);
  const run = await scene.run(inputs);
  expect(run).toMatchObject({ code: 1, errors: [{ message: expect.stringContaining(message) }] });
  expect([scene.model.requests, scene.github.requests]).toEqual([[], []]);
});

test("action.yml has the settings table's inputs, and besides them only the Action's own", () => {
  const own =
    /^((openrouter-)?api-key|base-url|findings|sarif-file|comment-id|fail-on-refuted|github-token|mode|memory-key)$/;
  const declared = Object.keys(MANIFEST.inputs).filter((name) => !own.test(name));
  expect(declared.sort()).toEqual(
    settingsOf('action')
      .map(({ key }) => key)
      .sort(),
  );
});

test('action.yml and the help name every lens', () => {
  const ids = LENSES.map(({ id }) => id);
  const { help } = settingsOf('action').find(({ key }) => key === 'lenses');
  for (const text of [help, MANIFEST.inputs.lenses.description])
    expect(text.split('of ')[1].match(/\b(?!and\b)\w+/g)).toEqual(ids);
});

test('an examiner, a lens file and a cache are used', async () => {
  const scene = await openScene(action);
  const workspace = scratchDir({ 'money.md': 'Check that every amount is in whole cents.\n' });
  const inputs = { examiner: 'stronger', 'lens-file': 'money.md', cache: 'replies', timeout: '9,999,999' };
  await scene.run(inputs, { workspace });
  const { calls } = scene.model;
  expect(calls.at(-1)).toMatchObject({ schema: 'rulings', model: 'stronger' });
  expect(calls.find(({ lens }) => lens === 'money').prompt).toContain('whole cents');

  const paid = calls.length;
  expect((await scene.run(inputs, { workspace })).outputs.outcome).toBe('refuted');
  expect(calls).toHaveLength(paid);
});
