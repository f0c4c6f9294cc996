import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshAction, pullEvent } from '#testing/github/runner.js';
import { BUG, BUGGY, filler, numbered, openScene } from '#testing/github/scene.js';
import { rules } from '#testing/replies.js';
import { scratchDir, writeFiles } from '#testing/scratch.js';

const action = freshAction();
const at = (line, quote) => ({ citation: { file: 'src/cart.js', line, quote } });
const result = (text, startLine) => ({
  ruleId: 'lint/rule',
  message: { text },
  partialFingerprints: { primaryLocationLineHash: `hash-${startLine}` },
  locations: [{ physicalLocation: { artifactLocation: { uri: 'src/cart.js' }, region: { startLine } } }],
});
const SARIF = JSON.stringify({
  version: '2.1.0',
  runs: [
    {
      tool: { driver: { name: 'lint' } },
      results: [result('Index out of range', 3), result('sum is unset', 4)],
    },
  ],
});

const firstIsTrue = ({ ids }) => ({
  ...rules([], ''),
  rulings: ids.flatMap(
    (id) =>
      (id === 'F1' ? rules([id], 'upheld', at(3, BUG)) : rules([id], 'overruled', at(2, 'let sum = 0;')))
        .rulings,
  ),
});

/** A checkout in which an earlier step has left its findings. */
function afterLinting({ pull }, findings) {
  const workspace = pull.checkout();
  writeFiles(workspace, { 'findings.out': findings });
  return workspace;
}

const sarifResults = (workspace) =>
  JSON.parse(readFileSync(join(workspace, 'out.sarif'), 'utf8')).runs[0].results;

test('findings are checked against the checkout, in a comment apart from the review', async () => {
  const scene = await openScene(action);
  await scene.run();
  scene.script = firstIsTrue;
  const workspace = afterLinting(scene, SARIF);
  const run = await scene.run(
    { findings: 'findings.out', 'sarif-file': 'out.sarif', 'fail-on-refuted': true },
    { workspace },
  );

  expect(run).toMatchObject({ code: 1, outputs: { outcome: 'refuted', 'kill-shot': 'Index out of range' } });
  expect(run.report().findings.map(({ verdict }) => verdict)).toEqual([
    'REFUTER-CONFIRMED',
    'REFUTER-REFUTED',
  ]);
  expect(scene.github.comments.map(({ body }) => body)).toEqual([
    expect.stringContaining('REFUTED: 2/5'),
    expect.stringMatching(/FINDINGS STAND.*Index out of range.*Refuted by Refuter.*sum is unset/s),
  ]);
  expect(scene.github.reviewComments[1]).toMatchObject({
    original_line: 3,
    body: expect.stringContaining('Index out of range'),
  });
  expect(sarifResults(workspace)).toMatchObject([
    { partialFingerprints: { primaryLocationLineHash: 'hash-3' } },
  ]);
});

test("ESLint's absolute paths are found, on an event with no pull request too", async () => {
  const scene = await openScene(action, { script: firstIsTrue });
  const workspace = scene.pull.checkout();
  const messages = [{ ruleId: 'bounds', severity: 2, message: 'Index out of range', line: 3 }];
  writeFiles(workspace, {
    'eslint.json': JSON.stringify([{ filePath: join(workspace, 'src/cart.js'), messages }]),
  });
  const run = await scene.run(
    { findings: 'eslint.json' },
    { workspace, event: { name: 'schedule', payload: {} } },
  );
  expect(run.warnings).toMatchObject([
    { file: 'src/cart.js', line: '3', title: 'refute: Confirmed finding' },
  ]);
  expect(scene.github.requests).toEqual([]);
});

test('no finding is skipped, quietly', async () => {
  const scene = await openScene(action);
  const run = await scene.run(
    { findings: 'findings.out', 'fail-on-refuted': true },
    { workspace: afterLinting(scene, '[]') },
  );
  expect(run).toMatchObject({ code: 0, warnings: [], outputs: { outcome: 'skipped' } });
  expect([scene.model.calls, scene.github.comments]).toEqual([[], []]);
});

test('a file that is not there is no verdict', async () => {
  const scene = await openScene(action);
  const run = await scene.run({ findings: 'missing.json' });
  expect(run.outputs.outcome).toBe('inconclusive');
  expect(scene.comment()).toMatch(/INCONCLUSIVE.*missing\.json/s);
});

test.each([
  ['a checkout', {}, 'inconclusive', 'Run actions/checkout first'],
  ['a key', { 'api-key': '' }, 'skipped', 'no API key'],
])('without %s, every finding is kept', async (_, inputs, outcome, reason) => {
  const scene = await openScene(action);
  const workspace = scratchDir({ 'findings.out': SARIF });
  const event = pullEvent(scene.pull, { from: 'other/shop' });
  const run = await scene.run(
    { findings: 'findings.out', 'sarif-file': 'out.sarif', ...inputs },
    { workspace, event },
  );
  expect(run).toMatchObject({
    outputs: { outcome },
    warnings: [{ message: expect.stringContaining(reason) }],
  });
  expect(sarifResults(workspace)).toHaveLength(2);
});

test('300 findings are cut at a boundary, counted, and whole in the job summary', async () => {
  const script = ({ ids }) => ({
    ...rules([], ''),
    rulings: ids.flatMap(
      (id) =>
        rules([id], 'upheld', {
          citation: { file: 'new.js', line: 1, quote: `const n${id.slice(1)} = ${id.slice(1)};` },
        }).rulings,
    ),
  });
  const scene = await openScene(action, { change: { ...BUGGY, 'new.js': filler(300) }, script });
  const findings = numbered(300, (line) => ({
    title: `Fault ${line}`,
    description: `${'word '.repeat(80)}end`,
    file: 'new.js',
    line,
  }));
  const workspace = afterLinting(scene, JSON.stringify(findings));
  const run = await scene.run({ findings: 'findings.out' }, { workspace });

  const amount = (text, pattern) => text.match(pattern).length;
  const shown = amount(scene.comment(), /^### .*Fault/gm);
  expect(shown).toBeGreaterThan(50);
  expect(amount(scene.comment(), /^\*\*Evidence/gm)).toBe(shown);
  expect(scene.comment()).toMatch(/^<!-- refute:v1 summary findings -->/);
  expect(scene.comment()).toContain(`${300 - shown} of 300 entries left out. See the job summary.`);
  expect(amount(run.summary, /^### .*Fault/gm)).toBe(300);
  expect(scene.places()).toHaveLength(30);

  scene.github.intercept('issues/update-comment', { status: 403, body: { message: 'Forbidden' } });
  const annotated = await scene.run({ findings: 'findings.out' }, { workspace });
  expect(annotated.warnings.at(-1).message).toBe('The job summary has 294 more objections.');
});

test('prose beside a list of findings is named as not checked', async () => {
  const scene = await openScene(action, { script: firstIsTrue });
  const prose = 'The cache is never invalidated, which is the gravest problem of all.';
  const list = '- src/cart.js:3 Index out of range\n- src/cart.js:4 sum is unset\n';
  const run = await scene.run(
    { findings: 'findings.out' },
    { workspace: afterLinting(scene, `${prose}\n\n${list}`) },
  );
  for (const text of [run.warnings[0].message, scene.comment()])
    expect(text).toMatch(/not checked: "The cache/);
});
