import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freshAction, pullEvent, queueEvent } from '#testing/github/runner.js';
import { BUG, BUGGY, cites, FIXED, openScene, panel, SHOT, SOUND, seesBug } from '#testing/github/scene.js';
import { sendJson } from '#testing/http-server.js';
import { rules } from '#testing/replies.js';
import { scratchDir } from '#testing/scratch.js';

const action = freshAction();
const refusesKey = (_, response) => sendJson(response, 401, { error: { message: 'Invalid API key' } });

describe('a verdict', () => {
  test('a refuted change gets a comment, one review and outputs, and stays green', async () => {
    const scene = await openScene(action, { change: { ...BUGGY, 'package-lock.json': '{}\n' } });
    const run = await scene.run();

    expect(run).toMatchObject({ code: 0, warnings: [], errors: [] });
    expect(run.outputs).toMatchObject({ outcome: 'refuted', 'kill-shot': SHOT, score: '0.7' });
    expect(run.report()).toMatchObject({ schemaVersion: 1, command: 'panel', usage: { calls: 6 } });
    for (const text of [scene.comment(), run.summary]) {
      expect(text).toContain('REFUTED: 2/5');
      expect(text).toContain(`**Kill shot:** ${SHOT}`);
      expect(text).toMatch(/<summary>Votes<\/summary>\s+\| lens/);
      expect(text).toMatch(/lockfile.*package-lock\.json/);
      expect(text).toMatch(/Cost:\*\* 6 calls.* on scripted/);
      expect(text).toContain(scene.pull.head);
    }
    expect(scene.comment()).toContain(`${scene.github.url}/acme/shop/actions/runs/42`);
    expect(scene.github.reviews).toMatchObject([{ state: 'COMMENTED', commit_id: scene.pull.head }]);
    expect(scene.places()).toEqual(['src/cart.js:3 RIGHT']);
    expect(scene.github.reviewComments[0].body).toMatch(/correctness.*edgecases/s);
    expect(JSON.stringify(scene.model.requests)).not.toMatch(/harmless|approved/);
  });

  test('a first run that finds nothing is quiet, and a later commit is reviewed afresh', async () => {
    const scene = await openScene(action, { change: FIXED });
    const clean = await scene.run({ 'fail-on-refuted': true });
    expect(clean).toMatchObject({
      code: 0,
      warnings: [],
      outputs: { outcome: 'survived', 'kill-shot': '', score: '0' },
    });
    expect(clean.summary).toContain('SURVIVED');
    expect(scene.github.calls.filter(({ method }) => method !== 'GET')).toEqual([]);

    scene.pull.push(BUGGY);
    expect((await scene.run()).outputs.outcome).toBe('refuted');
    expect(scene.comment()).toContain(scene.pull.head);

    scene.pull.push(FIXED);
    await scene.run();
    expect(scene.comment()).toContain('SURVIVED');
    expect(scene.comment()).toContain(scene.pull.head);
    expect(scene.comment()).not.toContain(SHOT);
  });

  test.each([
    [{ 'fail-on-refuted': 'True' }, {}],
    [{}, { REFUTE_BLOCKING: '1' }],
  ])('blocks when asked by %o %o, after commenting', async (inputs, env) => {
    const scene = await openScene(action);
    const run = await scene.run(inputs, { env });
    expect(run).toMatchObject({ code: 1, errors: [{ message: expect.stringContaining(SHOT) }] });
    expect(scene.comment()).toContain('REFUTED');
  });

  test('no verdict is a comment and a warning, and fails only when blocking', async () => {
    const scene = await openScene(action, { script: refusesKey });
    const run = await scene.run();
    expect(run).toMatchObject({ code: 0, outputs: { outcome: 'inconclusive' } });
    expect(run.warnings).toMatchObject([
      { message: expect.stringMatching(/No verdict.*Set the input api-key/) },
    ]);
    expect(scene.comment()).toMatch(/INCONCLUSIVE.*Invalid API key/s);
    expect((await scene.run({ 'fail-on-refuted': true })).code).toBe(1);
  });

  test('a panel that lost a refuter says so', async () => {
    const scene = await openScene(action, { script: panel({ security: 'No JSON here.' }) });
    const run = await scene.run();
    expect(run.outputs.outcome).toBe('survived');
    expect(run.warnings).toMatchObject([{ message: expect.stringContaining('The review is incomplete.') }]);
  });

  test('a change with nothing to review is skipped, with no model call', async () => {
    const scene = await openScene(action, {
      change: { 'yarn.lock': 'a\n', 'docs/a.md': 'b\n', 'x.snap': 'c\n' },
    });
    const run = await scene.run({ ignore: '- docs/**\r\n\r\n"*.{snap,svg}", ', 'fail-on-refuted': true });
    expect(run).toMatchObject({ code: 0, outputs: { outcome: 'skipped' } });
    expect(run.report().omitted.map(({ reason }) => reason)).toEqual(['ignored', 'ignored', 'lockfile']);
    expect([scene.model.calls, scene.github.comments]).toEqual([[], []]);

    scene.pull.push({ 'yarn.lock': null, 'docs/a.md': null, 'x.snap': null });
    expect((await scene.run()).outputs.outcome).toBe('skipped');
  });
});

describe('the panel', () => {
  test('takes its lenses, models and threshold from the inputs', async () => {
    const scene = await openScene(action);
    const run = await scene.run({
      lenses: 'Edgecases, security,\ncorrectness,evidence',
      refuters: 3,
      models: 'one\ntwo',
      threshold: 3,
    });
    const seats = run.report().results[0].votes.map(({ lens, model }) => `${lens} ${model}`);
    expect(seats).toEqual(['edgecases one', 'security two', 'correctness one']);
    // Too few to refute, but they stand, so they are shown.
    expect(run.outputs.outcome).toBe('survived');
    expect(scene.comment()).toContain(SHOT);
  });

  test('has no more refuters than lenses', async () => {
    const scene = await openScene(action, { change: FIXED });
    const run = await scene.run({ refuters: 9 });
    expect(run.warnings).toMatchObject([{ message: expect.stringContaining('capped at 6') }]);
    expect(scene.model.calls).toHaveLength(6);
  });

  test('keeps to the budget, which is 400,000 tokens unless given', async () => {
    const long = (name) => `const ${name} = '${'x'.repeat(90)}';\n`.repeat(1700);
    const scene = await openScene(action, {
      change: { 'a.js': long('a'), 'b.js': long('b'), 'c.js': long('c') },
    });
    const run = await scene.run();
    const { promptTokens, completionTokens } = run.report().usage;
    expect(promptTokens + completionTokens).toSatisfy((spent) => spent > 300_000 && spent <= 400_000);
    expect(run.outputs.outcome).toBe('inconclusive');
    expect(scene.comment()).toMatch(/budget of 400,000 tokens.*Raise the input budget/);
    expect((await scene.run({ budget: '1,000,000' })).outputs.outcome).toBe('survived');
  });

  test('makes one call at a time if told to, and gives up on a model that never answers', async () => {
    const lenses = [];
    const scene = await openScene(action, { script: ({ lens }) => void lenses.push(lens) });
    const run = await scene.run({ refuters: 2, concurrency: 1, timeout: 1 });
    expect(run.warnings[0].message).toMatch(/timed out after 1 s.*the input timeout/);
    expect(lenses.join(' ')).toMatch(/^(correctness ?){0,2}(evidence ?){0,2}$/);
  });
});

describe('a checkout', () => {
  const GUARD = 'items.push({ price: 0 }); // sentinel';

  test('lets the examiner look things up, and the comment gives the reason for overruling', async () => {
    const script = (call) => {
      if (call.schema !== 'rulings') return seesBug(call);
      if (!call.prompt.includes(GUARD))
        return { ...rules([], ''), lookups: [{ action: 'search', query: 'sentinel' }] };
      const citation = { file: 'src/caller.js', line: 1, quote: 'items.push({ price: 0 });' };
      return rules(call.ids, 'overruled', { rationale: 'The caller adds a sentinel.', citation });
    };
    const scene = await openScene(action, { base: { ...SOUND, 'src/caller.js': `${GUARD}\n` } });
    await scene.run();
    scene.script = script;
    const run = await scene.run({}, { workspace: scene.pull.checkout() });
    expect(run.outputs.outcome).toBe('survived');
    expect(scene.comment()).toContain(
      '**Overruled (correctness, edgecases):** The caller adds a sentinel. (src/caller.js:1)',
    );
  });

  test.each([1, 2])('of depth %i takes attributes from the base, never from the change', async (depth) => {
    const base = { ...SOUND, 'gen/.gitattributes': '* linguist-generated\n' };
    const change = { ...BUGGY, 'src/.gitattributes': '* linguist-generated\n', 'gen/api.js': 'made();\n' };
    const scene = await openScene(action, { base, change });
    const run = await scene.run({}, { workspace: scene.pull.checkout(depth) });
    expect(run.report()).toMatchObject({
      outcome: 'refuted',
      omitted: [{ path: 'gen/api.js', reason: 'generated' }],
    });
  });

  test("is read, and none of the pull request's settings or programs are used", async () => {
    const mark = join(scratchDir(), 'ran');
    const scene = await openScene(action, {
      change: {
        ...BUGGY,
        'package.json': JSON.stringify({ scripts: { prepare: `touch ${mark}` } }),
        'node_modules/undici/index.js': `require('fs').writeFileSync('${mark}', '');`,
        '.env': 'REFUTE_BLOCKING=1\n',
      },
    });
    const run = await scene.run({}, { workspace: scene.pull.checkout() });
    expect(run).toMatchObject({ code: 0, outputs: { outcome: 'refuted' } });
    expect(existsSync(mark)).toBe(false);
  });
});

describe('sarif-file', () => {
  test('holds the objections', async () => {
    const scene = await openScene(action, { script: panel({ correctness: cites(BUG) }) });
    const workspace = scratchDir();
    await scene.run({ 'sarif-file': 'out/refute.sarif' }, { workspace });
    const [{ results }] = JSON.parse(readFileSync(join(workspace, 'out/refute.sarif'), 'utf8')).runs;
    const physicalLocation = { artifactLocation: { uri: 'src/cart.js' }, region: { startLine: 3 } };
    expect(results).toMatchObject([{ locations: [{ physicalLocation }] }]);
  });

  test('is not written through a link that the pull request made', async () => {
    const scene = await openScene(action);
    const [workspace, elsewhere] = [scratchDir(), scratchDir()];
    symlinkSync(elsewhere, join(workspace, 'out'));
    const run = await scene.run({ 'sarif-file': 'out/refute.sarif' }, { workspace });
    expect(run).toMatchObject({ code: 1, errors: [{ message: expect.stringContaining('behind a link') }] });
    expect(existsSync(join(elsewhere, 'refute.sarif'))).toBe(false);
  });
});

describe('events', () => {
  test('a merge group is reviewed by comparison, and annotated', async () => {
    const scene = await openScene(action);
    const run = await scene.run({ 'fail-on-refuted': true }, { event: queueEvent(scene.pull) });
    expect(run.code).toBe(1);
    expect(run.errors[0]).toMatchObject({ file: 'src/cart.js', line: '3', message: SHOT });
    expect(scene.github.calls.map(({ id }) => id)).toEqual(['repos/compare-commits']);
  });

  test("a fork's pull request with a key is reviewed, though its branch is not in the repository", async () => {
    const scene = await openScene(action);
    const event = { ...pullEvent(scene.pull, { from: 'other/shop' }), name: 'pull_request_target' };
    await scene.run({}, { event });
    expect(scene.comment()).toContain('REFUTED');
  });

  test("GitHub Enterprise's address keeps its path", async () => {
    const scene = await openScene(action, { enterprise: true, user: { login: 'checks[bot]', type: 'Bot' } });
    await scene.run();
    await scene.run({}, { env: { GITHUB_API_URL: `${scene.github.apiUrl}/` } });
    expect(scene.comment()).toContain('REFUTED');
    expect(scene.places()).toHaveLength(1);
  });

  test('an event without a change fails', async () => {
    const scene = await openScene(action);
    const run = await scene.run({}, { event: { name: 'push', payload: {} } });
    expect(run).toMatchObject({
      code: 1,
      errors: [{ message: expect.stringContaining('"push" has no change') }],
    });
  });
});
