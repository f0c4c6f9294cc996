import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { knowing, LOOP, MENDED, openReview, raises } from '#testing/github/review-scene.js';
import { freshAction, pullEvent, queueEvent } from '#testing/github/runner.js';
import { BUG, BUGGY, FIXED, KEY, openScene, SHOT, SOUND, seesBug } from '#testing/github/scene.js';
import { sendJson } from '#testing/http-server.js';
import { holds, rules } from '#testing/replies.js';
import { cleanEnv, scratchDir } from '#testing/scratch.js';

const action = freshAction();
const upholds = (call, extra) => rules(call.ids, 'upheld', extra);
const sent = ({ model }) => model.calls.map(({ prompt }) => prompt).join('\n');

test('a finding gets one comment with a suggestion, and one outside the diff only the summary', async () => {
  const caller = { file: 'src/pay.js', quote: 'charge(total(items));', title: 'The caller charges NaN.' };
  const scene = await openReview(action, {
    base: { ...SOUND, [caller.file]: `${caller.quote}\n` },
    script: (call) => (call.schema === 'objections' ? raises(LOOP, caller) : knowing([LOOP, caller])(call)),
  });
  const workspace = scene.pull.checkout();
  const run = await scene.review({ 'sarif-file': 'r.sarif' }, { workspace });

  expect(run).toMatchObject({ code: 0, warnings: [], errors: [], outputs: { outcome: 'refuted' } });
  expect(run.outputs['kill-shot']).toBe(run.report().findings[0].title);
  for (const text of [scene.comment(), run.summary]) {
    expect(text).toContain('REFUTED: 2 problems');
    expect(text).toMatch(/The caller charges NaN.*src\/pay\.js:1/s);
    expect(text.match(/refute dismiss \w+/g)).toHaveLength(2);
  }
  expect(scene.places()).toEqual(['src/cart.js:3 RIGHT']);
  const [{ body }] = scene.github.reviewComments;
  expect(body).toContain(`\`\`\`suggestion\n  ${MENDED}\n\`\`\``);
  expect(body).toContain(`refute dismiss ${run.report().findings.find(({ title }) => title === SHOT).id}`);
  expect(JSON.parse(readFileSync(join(workspace, 'r.sarif'), 'utf8')).runs[0].results).toHaveLength(2);
});

test('a finding on a deleted line is put on that line', async () => {
  const guard = { file: 'a.js', quote: 'if (!user) return;', title: 'The guard is gone.' };
  const scene = await openReview(action, {
    base: { 'a.js': `start();\n${guard.quote}\nshow(user.name);\n` },
    change: { 'a.js': 'start();\nshow(user.name);\n' },
    script: knowing([guard]),
  });
  await scene.review();
  expect(scene.places()).toEqual(['a.js:2 LEFT']);
});

test('it blocks from fail-on upward, and annotates in a merge queue', async () => {
  const scene = await openReview(action, { script: knowing([{ ...LOOP, severity: 'minor' }]) });
  const step = { event: queueEvent(scene.pull) };
  const lenient = await scene.review({ 'fail-on-refuted': true }, step);
  expect(lenient).toMatchObject({ code: 0, outputs: { outcome: 'survived' } });
  const strict = await scene.review({ 'fail-on-refuted': true, 'fail-on': 'minor' }, step);
  expect(strict.code).toBe(1);
  expect(strict.errors[0]).toMatchObject({ file: 'src/cart.js', line: '3', message: SHOT });
  expect(scene.github.comments).toEqual([]);
});

test('one refuter alone sees the description, and a false claim in it is a finding', async () => {
  const claim = { file: 'summary', quote: 'Adds a test for empty carts.', title: 'There is no such test.' };
  const script = (call) =>
    call.schema === 'rulings' ? upholds(call) : raises(...(call.lens === 'summary' ? [claim] : []));
  const scene = await openReview(action, { script });
  const run = await scene.review({}, { event: pullEvent(scene.pull, { body: claim.quote }) });
  const told = run.calls.filter(
    ({ schema, prompt }) => schema === 'objections' && prompt.includes(claim.quote),
  );
  expect(told.map(({ lens }) => lens)).toEqual(['summary']);
  expect(run.outputs.outcome).toBe('refuted');
  expect(scene.comment()).toContain(claim.title);
  expect(scene.places()).toEqual([]);
});

describe('look-ups', () => {
  const far = { action: 'read', path: 'src/cart.js', query: '', line: 1 };
  const looksFirst = (call) =>
    call.schema === 'objections' && call.messages.length === 2
      ? { lookups: [far], objections: [] }
      : knowing([LOOP])(call);

  test("read a fork's head under pull_request_target, and leave the base's checkout as it was", async () => {
    const scene = await openReview(action, { script: looksFirst });
    const workspace = scene.pull.checkoutBase();
    const event = { ...pullEvent(scene.pull, { from: 'other/shop' }), name: 'pull_request_target' };
    const run = await scene.review({ prove: true }, { workspace, event });

    const answer = run.calls.find(({ schema, messages }) => schema === 'objections' && messages.length > 2);
    expect(JSON.stringify(answer.messages.at(-1))).toContain(BUG);
    expect(run.outputs.outcome).toBe('refuted');
    expect(run.calls.map(({ schema }) => schema)).not.toContain('probe');
    expect(scene.comment()).toContain('Nothing was run: prove is only for');
    const git = (...args) => execFileSync('git', args, { cwd: workspace, env: cleanEnv(), encoding: 'utf8' });
    expect([git('status', '--porcelain'), git('rev-parse', 'HEAD').trim()]).toEqual(['', scene.pull.base]);
    expect(existsSync(join(workspace, '.git/refute'))).toBe(false);
  });

  test('are not offered without a checkout, and the summary says so', async () => {
    const scene = await openReview(action);
    const run = await scene.review({}, { workspace: scratchDir() });
    expect(run.report()).toMatchObject({ outcome: 'refuted', sawRepository: false });
    expect(scene.comment()).toContain('saw the diff alone');
    expect(scene.github.reviewComments[0].body).toContain('```suggestion');
  });
});

describe.each(['review', 'panel'])('in mode %s', (mode) => {
  const quiet = (call) => (call.schema === 'objections' ? raises() : holds());
  test('a model that fails is named', async () => {
    const script = (call, response) =>
      call.model === 'typo' ? sendJson(response, 404, { error: { message: 'No such model' } }) : quiet(call);
    const scene = await openScene(action, { change: FIXED, script });
    const run = await scene.run({ mode, models: 'good, typo' });
    expect(run.warnings[0].message).toContain('typo');
    expect(run.summary).toContain('typo');
  });

  test('source with a NUL byte does not pass as binary', async () => {
    const scene = await openScene(action, {
      change: { ...FIXED, 'auth.js': '// \0\nallow();\n' },
      script: quiet,
    });
    const run = await scene.run({ mode }, { workspace: scene.pull.checkout() });
    expect(sent(scene).includes('allow();') || run.outputs.outcome === 'inconclusive').toBe(true);
    expect(`${sent(scene)}${run.summary}`).toContain('auth.js');
  });

  test('secret files are withheld and named, and secrets in source are masked', async () => {
    const token = `ghp_${'Zq8rT1vLm4'.repeat(3)}Ab3dE9`;
    const change = {
      '.env': 'DB_PASSWORD=hunter2-of-the-shop\n',
      '.env.example': 'DB_HOST=example\n',
      'src/api.js': `const token = '${token}';\nconst mine = '${KEY}';\n`,
    };
    const scene = await openScene(action, { change, script: quiet });
    const run = await scene.run({ mode });
    for (const secret of ['hunter2', token, KEY]) expect(sent(scene)).not.toContain(secret);
    expect(sent(scene)).toContain('DB_HOST=example');
    expect(run.report().omitted).toMatchObject([{ path: '.env', reason: 'secret' }]);
    expect(run.warnings[0].message).toMatch(/may hold secrets.*\.env/);
  });

  test("the default budget covers 170 kB in Claude's tokens, and the examiner", async () => {
    const change = { ...BUGGY, 'big.js': `export const text = '${'x'.repeat(80)}';\n`.repeat(1650) };
    const script = (call, response) => {
      const answer = mode === 'panel' ? seesBug(call) : knowing([LOOP])(call);
      const usage = { prompt_tokens: Math.ceil(call.prompt.length / 2.5), completion_tokens: 2000 };
      const message = { role: 'assistant', content: JSON.stringify(answer) };
      sendJson(response, 200, { choices: [{ message, finish_reason: 'stop' }], usage });
    };
    const scene = await openScene(action, { change, script });
    const run = await scene.run({ mode, model: 'claude-scripted' }, { workspace: scene.pull.checkout() });
    expect(run).toMatchObject({ warnings: [], outputs: { outcome: 'refuted' } });
    expect(scene.model.calls.at(-1).schema).toBe('rulings');
  });
});

test('no suggestion would write a mask over a secret, or leave its fence', async () => {
  const line = `connect('${KEY}', { verify: false });`;
  const masked = {
    file: 'a.js',
    quote: '{ verify: false }',
    title: 'Unverified.',
    replacement: 'connect(0);',
  };
  const fence = { file: 'b.js', quote: 'show(text);', title: 'Unquoted.', replacement: '```\n@someone' };
  const scene = await openReview(action, {
    change: { 'a.js': `${line}\n`, 'b.js': `${fence.quote}\n` },
    script: knowing([masked, fence]),
  });
  await scene.review();
  const bodyOn = (file) => scene.github.reviewComments.find(({ path }) => path === file).body;
  expect(bodyOn('a.js')).toContain('```text\nconnect(0);');
  expect(bodyOn('b.js')).toContain('````suggestion\n```\n@someone\n````');
});

test.each([
  [{ mode: 'reveiw' }, 'The input mode is "reveiw"'],
  [{ findings: 'a.sarif' }, 'a step of its own'],
  [{ 'fail-on': 'high' }, 'fail-on is "high"'],
  [{ lenses: 'style' }, 'Unknown lens "style"'],
  [{ prove: true }, 'needs a checkout'],
])('%o fails the step before any call', async (inputs, message) => {
  const scene = await openReview(action);
  const run = await scene.review(inputs, { workspace: scratchDir() });
  expect(run).toMatchObject({ code: 1, calls: [], errors: [{ message: expect.stringContaining(message) }] });
});

test('an input of the other mode is named', async () => {
  const scene = await openScene(action);
  const run = await scene.run({ prove: true });
  expect(run.warnings).toMatchObject([{ message: 'Not used with mode: panel: prove.' }]);
});
