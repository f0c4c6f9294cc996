import { MockClient, memoryWorkspace, RefuteError, renderReport, runVerify, viewReport } from '@refute/core';
import { describe, expect, it } from 'vitest';
import { describeCall } from '#testing/model-server.js';
import { rules } from '#testing/replies.js';

const FILES = { 'src/mean.js': 'export const mean = (total, count) =>\n  total / count;\n' };
const CITATION = { file: 'src/mean.js', line: 2, quote: 'total / count;' };
const FINDING = { title: 'Division by zero', location: { file: 'src/mean.js', line: 2 }, rule: 'no-zero' };
const FIX = { line: 2, endLine: 2, text: '  count && total / count;' };
const PROBE = {
  lookups: [],
  path: 'p.js',
  content: '…',
  command: 'node p.js',
  expected: '0',
  predicted: 'NaN',
};

/** Gives the verdicts in turn, and the last one from then on. */
function verify(findings, { verdicts = ['upheld'], ...options } = {}) {
  const left = [...verdicts];
  const client = new MockClient((request) =>
    request.schema.name === 'probe'
      ? PROBE
      : rules(describeCall(request).ids, left.length > 1 ? left.shift() : left[0], { citation: CITATION }),
  );
  return runVerify(client, findings, { workspace: memoryWorkspace(FILES), ...options });
}

function sandboxShowing(observed) {
  const sides = [];
  const run = async (_, side) => {
    sides.push(side);
    return { observed: observed[side.kind], output: '' };
  };
  return { description: 'node', run, sides };
}

it('keeps every finding, unresolved, when the model fails', async () => {
  const client = new MockClient(new RefuteError('auth', 'The key was rejected.'));
  const report = await runVerify(client, [FINDING], { workspace: memoryWorkspace(FILES) });
  expect(report).toMatchObject({ pass: 'skipped', findings: [{ verdict: 'REFUTER-UNRESOLVED' }] });
  expect(viewReport(report)).toMatchObject({ status: 'no-verdict', problems: ['The key was rejected.'] });
});

it.each([
  ['warning', undefined, 'fail'],
  ['warning', 'minor', 'fail'],
  ['Warning', 'major', 'pass'],
  ['MEDIUM', 'major', 'pass'],
  ['error', 'major', 'fail'],
  ['high', 'fatal', 'pass'],
  ['critical', 'fatal', 'fail'],
  ['spicy', 'fatal', 'fail'],
  [undefined, 'fatal', 'fail'],
])('gives a confirmed %s finding, failing on %s, the status %s', async (severity, failOn, status) => {
  const view = viewReport(await verify([{ ...FINDING, severity }], { failOn }));
  expect(view.status).toBe(status);
  expect(view.headline.text).toMatch(
    status === 'pass' ? /^NO FINDING BLOCKS: 1 confirmed/ : /^FINDINGS STAND/,
  );
});

it.each(['text', 'markdown', 'json', 'sarif'])(
  'gives the rule and a path from the root, as %s',
  async (format) => {
    const inMemory = memoryWorkspace(FILES);
    const workspace = { ...inMemory, read: (path) => inMemory.read(path.replace('/ci/shop/', '')) };
    const finding = { ...FINDING, location: { file: '/ci/shop/src/mean.js', line: 2 }, original: 'as read' };
    const output = renderReport(await verify([finding], { workspace }), format);
    expect(output).toContain('no-zero');
    expect(output).toContain('src/mean.js');
    expect(output).not.toContain('/ci/shop');
  },
);

it('uses plain words in text, and keeps the labels in Markdown', async () => {
  const report = await verify([FINDING]);
  expect(renderReport(report, 'text')).toContain('[confirmed] Division by zero');
  expect(renderReport(report, 'text')).not.toMatch(/cross-model|refuter|integrity/i);
  expect(renderReport(report, 'markdown')).toMatch(/\[CONFIRMED-CROSS-MODEL\].*Refuter pass: yes/s);
});

it('ends each item of a list in its schema with a short field', async () => {
  const client = new MockClient(rules(['F1'], 'upheld'));
  await runVerify(client, [FINDING], { workspace: memoryWorkspace(FILES) });
  const lists = Object.values(client.calls[0].schema.schema.properties);
  expect(lists.map(({ items }) => items.required.at(-1))).toEqual(['line', 'verdict', 'title']);
});

describe('with a sandbox', () => {
  const fixed = { ...FINDING, replacement: FIX };

  it('proves a finding against its own fix', async () => {
    const sandbox = sandboxShowing({ change: 'NaN', fix: '0' });
    const events = [];
    const onEvent = ({ type }) => events.push(type);
    const report = await verify([fixed], { sandbox, onEvent, verdicts: ['unresolved', 'upheld'] });
    expect(report.findings).toMatchObject([
      {
        verdict: 'REFUTER-CONFIRMED',
        proof: { result: 'proved', control: 'fix', observed: { change: 'NaN', control: '0' } },
      },
    ]);
    expect(sandbox.sides[1]).toEqual({ kind: 'fix', fix: { file: 'src/mean.js', ...FIX } });
    expect(renderReport(report, 'text')).toContain('Proof: expected 0, got NaN; with the fix, 0');
    expect(events.filter((type) => /^(proof|target-end)$/.test(type))).toEqual(['proof', 'target-end']);
  });

  it.each([
    ['upheld', 'REFUTER-CONFIRMED'],
    ['overruled', 'REFUTER-REFUTED'],
  ])('leaves one that is not reproduced to the examiner, who rules %s', async (again, verdict) => {
    const sandbox = sandboxShowing({ change: '0' });
    const { findings } = await verify([fixed], { sandbox, verdicts: ['upheld', again] });
    expect(findings).toMatchObject([{ verdict, proof: { result: 'not-reproduced' } }]);
  });

  it('runs neither one with no fix, which says so, nor one that does not block', async () => {
    const sandbox = sandboxShowing({});
    const report = await verify([FINDING, { ...fixed, severity: 'low' }], { sandbox, failOn: 'major' });
    expect(sandbox.sides).toEqual([]);
    expect(report.findings.map(({ proof }) => proof?.result)).toEqual(['inconclusive', undefined]);
    expect(renderReport(report, 'text')).toContain('Not proved: It comes with no fix');
  });
});
