import { describe, expect, test } from 'vitest';
import { FORBIDDEN } from '#testing/github/routes.js';
import { freshAction, queueEvent } from '#testing/github/runner.js';
import { BUGGY, FIXED, filler, numbered, openScene, SOUND } from '#testing/github/scene.js';

const action = freshAction();
const manyFiles = (amount, folder = 'lib') =>
  Object.fromEntries(numbered(amount, (n) => [`${folder}/${n}.js`, `run(${n});\n`]));
const omitted = (run) => run.report().omitted.map(({ path, reason }) => `${path} ${reason}`);

describe('a diff that GitHub refuses with 406', () => {
  test('is read from the paged list, to the bug in its last file', async () => {
    const scene = await openScene(action, { change: { ...manyFiles(320), ...BUGGY } });
    const run = await scene.run();
    expect(scene.github.callsTo('pulls/get').find(({ wantsDiff }) => wantsDiff).reply.status).toBe(406);
    expect(run.report()).toMatchObject({ outcome: 'refuted', omitted: [] });
    expect(run.report().results[0].target.files).toHaveLength(321);
    expect(scene.places()).toEqual(['src/cart.js:3 RIGHT']);
  });

  test('cannot survive while a file has no patch, unless that file is not worth a review', async () => {
    const scene = await openScene(action, {
      base: { ...SOUND, 'before.js': filler(9, 'same') },
      change: {
        ...FIXED,
        'before.js': null,
        'after.js': filler(9, 'same'),
        'empty.js': '',
        'huge.js': filler(21_000),
        'logo.png': Buffer.from([0, 1, 2]),
        'yarn.lock': filler(4000, 'locked'),
      },
    });
    const run = await scene.run();
    expect(run.outputs.outcome).toBe('inconclusive');
    expect(omitted(run)).toEqual(['huge.js size', 'logo.png binary', 'yarn.lock lockfile']);
    expect(scene.comment()).toMatch(/1 file left unread.*huge\.js/s);
    expect((await scene.run({ ignore: 'huge.js' })).outputs.outcome).toBe('survived');
  });

  test('cannot survive past the 3,000 files that GitHub lists, and its comment still fits', async () => {
    const change = { ...manyFiles(3010, `vendor/${'deep/'.repeat(8)}`.slice(0, -1)), ...FIXED };
    const scene = await openScene(action, { change });
    const run = await scene.run();
    expect(run.outputs.outcome).toBe('inconclusive');
    expect(scene.comment()).toMatch(
      /Cut to fit.*11 more files that GitHub does not list.*And [\d,]+ more files/s,
    );
    expect(run.summary.match(/\| vendored \|/g)).toHaveLength(2999);
  });

  test('cannot survive in a merge group, whose list stops at 300 files', async () => {
    const scene = await openScene(action, { change: { ...manyFiles(301), ...BUGGY } });
    const run = await scene.run({ 'fail-on-refuted': true }, { event: queueEvent(scene.pull) });
    expect(run).toMatchObject({ code: 1, outputs: { outcome: 'inconclusive' } });
  });
});

test.each([
  ['empty', () => ''],
  ['cut inside a hunk', (text) => text.slice(0, text.indexOf('\n+  for'))],
  ['cut between files', (text) => text.slice(0, text.indexOf('diff --git a/src'))],
])('a diff that arrives %s is read from the list', async (_, spoil) => {
  const scene = await openScene(action, { change: { 'a.js': 'run();\n', ...BUGGY } });
  scene.github.intercept(
    'pulls/get',
    (serve) => serve(),
    (serve) => ({ text: spoil(serve().text) }),
  );
  expect((await scene.run()).outputs.outcome).toBe('refuted');
});

test('files past the last part are named, and the change does not survive', async () => {
  const files = Object.fromEntries(numbered(6, (n) => [`lib/${n}.js`, filler(45, `v${n}_`)]));
  const scene = await openScene(action, { change: { ...files, ...BUGGY } });
  const run = await scene.run({ 'max-diff-bytes': 1000 });
  expect(run.outputs.outcome).toBe('inconclusive');
  expect(scene.comment()).toMatch(/Not reviewed.*\| size \|.*src\/cart\.js/s);
});

describe('a request that fails', () => {
  const limited = (status, headers) => ({ status, headers, body: { message: 'API rate limit exceeded' } });
  const secondsFromNow = (seconds) => String(Math.ceil(Date.now() / 1000) + seconds);
  const spent = (seconds) =>
    limited(403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': secondsFromNow(seconds) });

  test.each([
    ['issues/create-comment', () => limited(403, { 'retry-after': '2' })],
    ['pulls/create-review', () => limited(429, { 'retry-after': '2' })],
    ['pulls/get', () => spent(2)],
  ])('%s waits out a rate limit', async (id, refusal) => {
    const scene = await openScene(action);
    scene.github.intercept(id, refusal);
    const run = await scene.run();
    const [first, second] = scene.github.callsTo(id);
    expect(second.at - first.at).toBeGreaterThan(1900);
    expect(run.warnings).toEqual([]);
    expect(scene.comment()).toContain('REFUTED');
    expect(scene.places()).toHaveLength(1);
  });

  test('does not wait an hour, or blame the permissions for it', async () => {
    const scene = await openScene(action);
    scene.github.intercept('issues/create-comment', spent(3600));
    const run = await scene.run();
    expect(run).toMatchObject({ code: 0, outputs: { outcome: 'refuted' } });
    expect(run.warnings[0].message).toMatch(/rate limit exceeded\. Run the job again\.$/);
  });

  test('is repeated if it only reads, and not if it may have posted', async () => {
    const scene = await openScene(action);
    scene.github.intercept('issues/list-comments', { status: 502, body: {} }, { hangUp: true });
    scene.github.intercept('issues/create-comment', (serve) => serve() && { status: 502, body: {} });
    const run = await scene.run();
    expect(scene.comment()).toContain('REFUTED');
    expect(run.warnings[0].message).toContain('502');
  });

  test('to fetch the diff is no verdict, and replaces an earlier one', async () => {
    const scene = await openScene(action);
    await scene.run();
    scene.github.intercept('pulls/get', FORBIDDEN);
    const run = await scene.run();
    expect(run).toMatchObject({ code: 0, outputs: { outcome: 'inconclusive' } });
    expect(scene.comment()).toMatch(/INCONCLUSIVE: nothing was reviewed.*contents: read/s);
  });
});
