import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { knowing, LOOP, MENDED, openReview } from '#testing/github/review-scene.js';
import { freshAction } from '#testing/github/runner.js';
import { BUGGY, FIXED, filler, numbered, SOUND } from '#testing/github/scene.js';
import { JOB_USER } from '#testing/github/server.js';
import { sendJson } from '#testing/http-server.js';

const action = freshAction();
const bug = (name) => ({
  file: `src/${name}.js`,
  quote: `return ${name}(total / 0);`,
  title: `${name} is infinite.`,
});
const fileWith = ({ file }, line) => ({ [file]: `${line}\n${filler(150)}` });
const idsBy = (run, keep) =>
  run
    .report()
    .findings.filter(keep)
    .map(({ id }) => id);

test('a week on one pull request', { timeout: 180_000 }, async () => {
  const [tax, fee, tip] = ['tax', 'fee', 'tip'].map(bug);
  const files = [
    ...[tax, fee, tip].map((each) => fileWith(each, each.quote)),
    ...numbered(17, (n) => ({ [`src/part${n}.js`]: filler(150, `p${n}x`) })),
  ];
  const script = knowing([tax, fee, tip]);
  const scene = await openReview(action, { change: Object.assign({}, ...files), script });
  const { pull, github } = scene;
  const threadOf = ({ file }) => github.reviewComments.find(({ path }) => path === file);
  async function day(headline) {
    const run = await scene.review();
    expect(run).toMatchObject({ code: 0, warnings: [] });
    expect(scene.comment()).toContain(`# REFUTED: ${headline}\n`);
    expect(github.reviewComments).toHaveLength(3);
    expect(github.reviews).toHaveLength(1);
    return run;
  }

  const first = await day('3 problems');
  const [taxId] = idsBy(first, ({ title }) => title === tax.title);

  tax.mendedBy = 'return tax(total / 100);';
  pull.push(fileWith(tax, tax.mendedBy));
  const fixed = await day('2 still open, 1 fixed');
  expect(threadOf(tax).body).toContain(`Fixed: ${tax.title}`);
  expect([...github.resolved]).toEqual([threadOf(tax).id]);

  const [entry] = /^- \{ id.*$/m.exec(threadOf(fee).body);
  pull.push({ '.refute/dismissed.yml': `${entry.replace('WHY', 'Never called.')}\n` });
  await day('1 still open; 1 dismissed');
  expect(scene.comment()).toMatch(/This change adds 1 dismissal.*Never called/s);
  expect(threadOf(fee).body).toMatch(/Dismissed: fee.*Never called/s);

  pull.push({ 'src/part1.js': filler(151, 'p1x') });
  const unrelated = await day('1 still open; 1 dismissed');
  for (const run of [fixed, unrelated])
    expect(run.report().usage.promptTokens / first.report().usage.promptTokens).toBeLessThanOrEqual(0.25);

  pull.rebase({ 'README.md': 'A shop.\n' });
  expect((await day('1 still open; 1 dismissed')).calls).toEqual([]);

  tax.mendedBy = undefined;
  pull.push(fileWith(tax, tax.quote));
  expect(idsBy(await day('1 new, 1 still open; 1 dismissed'), (each) => each.new)).toEqual([taxId]);
  expect(threadOf(tax).body).not.toContain('Fixed:');
  expect([...github.resolved]).toEqual([threadOf(fee).id]);
});

test('a token that may not resolve a thread still marks it', async () => {
  const scene = await openReview(action, { canResolve: false });
  await scene.review();
  scene.pull.push({ ...SOUND, 'b.js': 'b();\n' });
  scene.script = knowing([{ ...LOOP, mendedBy: MENDED }]);
  const run = await scene.review();
  expect(run).toMatchObject({ warnings: [], outputs: { outcome: 'survived' } });
  expect(run.log).toContain('contents: write');
  expect(scene.github.reviewComments).toMatchObject([{ body: expect.stringContaining('Fixed:') }]);
});

test.each([
  ['an edited memory', {}, (body) => body.replace(/(?<=memory .{20})./, (old) => (old === 'A' ? 'B' : 'A'))],
  ['a memory signed with another key', { 'api-key': 'a-key-that-was-rotated' }, (body) => body],
])('%s gives a full review and a notice, and no second comment', async (_, inputs, edit) => {
  const scene = await openReview(action);
  await scene.review();
  scene.github.comments[0].body = edit(scene.comment());
  const run = await scene.review(inputs);
  expect(run.report()).toMatchObject({ outcome: 'refuted', remembered: false, files: [{ read: 'now' }] });
  expect(scene.comment()).toContain('edited, or signed with another key');
  expect(scene.places()).toHaveLength(1);
});

test("a memory is good only in its own job's comment", async () => {
  const scene = await openReview(action, { change: FIXED });
  await scene.review({ 'comment-id': 'other' });
  scene.github.comments[0].body = scene.comment().replace('summary other', 'summary review');
  expect((await scene.review()).report().remembered).toBe(false);
});

test('memory-key signs where there is no key, and full forgets', async () => {
  const scene = await openReview(action, { change: FIXED });
  expect((await scene.review({ 'api-key': 'none' })).warnings[0].message).toContain('Give memory-key');
  const inputs = { 'api-key': 'none', 'memory-key': 'a-secret-of-the-repository' };
  await scene.review(inputs);
  expect((await scene.review(inputs)).calls).toEqual([]);
  expect((await scene.review({ ...inputs, full: true })).calls).not.toEqual([]);
});

test('an outage loses no finding, and leaves its files for the next run', async () => {
  const scene = await openReview(action);
  await scene.review();
  scene.pull.push({ ...BUGGY, 'b.js': 'b();\n' });
  scene.script = (_, response) => sendJson(response, 401, { error: { message: 'Invalid API key' } });
  expect((await scene.review()).outputs.outcome).toBe('refuted');
  scene.script = knowing([LOOP]);
  const { files, findings } = (await scene.review()).report();
  expect(files).toMatchObject([{ path: 'b.js', read: 'now' }, { read: 'earlier' }]);
  expect(findings).toMatchObject([{ status: 'upheld', new: false }]);
});

test('a summary comment of the first version still gives its findings', async () => {
  const scene = await openReview(action);
  const fixture = new URL('../../fixtures/summary-comment-v1.txt', import.meta.url);
  scene.github.say(readFileSync(fixture, 'utf8'), JOB_USER);
  await scene.review();
  expect(scene.comment()).toContain('REFUTED: 1 still open');
});
