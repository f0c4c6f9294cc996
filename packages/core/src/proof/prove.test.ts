import { renderReport, runReview } from '@refute/core';
import { expect, it } from 'vitest';
import {
  CALLER,
  callsFor,
  DIFF,
  LOOKUP,
  objection,
  raises,
  reviewers,
  textOf,
  workspace,
} from '#testing/reviewers.js';

const PROBE = {
  lookups: [],
  path: 'probe.js',
  content: 'run();',
  command: 'node probe.js',
  expected: '900',
  predicted: '1000',
};

/** `shows` gives what each side writes: a value, a list of them run by run, or a whole result. */
async function prove(shows, { probe = () => PROBE, onProbe = {}, severity = 'major' } = {}) {
  const sides = [];
  const run = async (_probe, { kind }) => {
    const nth = sides.filter((side) => side === kind).length;
    sides.push(kind);
    const shown = (Array.isArray(shows[kind]) ? shows[kind][nth] : shows[kind]) ?? null;
    return shown?.limit ? shown : { observed: shown, output: 'It printed this.' };
  };
  const client = reviewers({
    refuters: { 'refuter 1': raises(objection('Too dear', LOOKUP, { severity })) },
    rule: (_title, { request }) =>
      textOf(request).includes('run();') ? onProbe : { replacement: '  return null;' },
    probe,
  });
  const report = await runReview(client, DIFF, { workspace, sandbox: { description: 'node', run } });
  return { report, finding: report.findings[0], sides, client };
}

it('proves a finding that shows twice on the change, and twice not before it', async () => {
  const { report, finding, sides } = await prove({ change: '1000\n', before: ' 900' });
  expect(sides.sort()).toEqual(['before', 'before', 'change', 'change']);
  expect(finding).toMatchObject({
    status: 'proved',
    proof: { result: 'proved', control: 'before', observed: { change: '1000', control: '900' } },
  });
  expect(renderReport(report, 'text')).toContain('expected 900, got 1000; before this change, 900');
});

it('proves what the last review left standing, and names the model that did', async () => {
  const client = reviewers({
    refuters: { 'refuter 1': raises(objection('Too dear', LOOKUP)) },
    probe: () => PROBE,
  });
  const options = { workspace, models: ['strong'] };
  const memory = await runReview(client, DIFF, options);
  const run = async (_probe, { kind }) => ({ observed: kind === 'change' ? '1000' : '900', output: '' });
  const report = await runReview(client, DIFF, { ...options, memory, sandbox: { description: 'node', run } });
  expect(report).toMatchObject({ refuters: [], examiner: 'strong', findings: [{ status: 'proved' }] });
});

it('takes the fix as control where the code before cannot run the probe', async () => {
  const { finding } = await prove({ change: '1000', fix: '900' });
  expect(finding.proof).toMatchObject({ result: 'proved', control: 'fix' });
});

it.each([
  ['nothing is written', {}],
  ['both sides agree', { change: '1000', before: '1000', fix: '900' }],
  ['no control shows what is expected', { change: '1000', before: 'no such name', fix: '1' }],
  ['a second run differs', { change: ['1000', '900'], before: '900' }],
  ['a limit is hit', { change: { observed: '1000', output: '', limit: 'time' }, before: '900' }],
  [
    'the examiner rejects the probe',
    { change: '1000', before: '900' },
    { onProbe: { verdict: 'overruled' } },
  ],
  ['the examiner cannot tell', { change: '1000', before: '900' }, { onProbe: { verdict: 'unresolved' } }],
  ['the model fails', {}, { probe: () => new Error('down') }],
])('is inconclusive, and the finding no weaker, when %s', async (_when, shows, script) => {
  const { report, finding } = await prove(shows, script);
  expect(finding).toMatchObject({ status: 'upheld', severity: 'major', proof: { result: 'inconclusive' } });
  expect(renderReport(report, 'text')).toMatch(/Not proved: \w/);
});

it('shows a failed probe its output, three tries in all', async () => {
  const { client, finding } = await prove({});
  const tries = callsFor(client, 'probe');
  expect(tries).toHaveLength(3);
  expect(textOf(tries[1])).toContain('It printed this.');
  expect(finding.proof.tries).toBe(3);
});

it('does not let a model predict what it has already seen', async () => {
  const probe = ({ messages }) => (messages.length > 2 ? { ...PROBE, predicted: '950' } : PROBE);
  const { finding } = await prove({ change: '950', before: '900' }, { probe });
  expect(finding.proof).toMatchObject({ result: 'inconclusive', predicted: '1000' });
});

it.each([
  [{}, 'upheld'],
  [{ verdict: 'overruled' }, 'unresolved'],
  [{ verdict: 'overruled', citation: CALLER }, 'overruled'],
])('has the examiner rule again on what was not reproduced: %j', async (onProbe, status) => {
  const { finding } = await prove({ change: '900' }, { onProbe });
  expect(finding).toMatchObject({ status, proof: { result: 'not-reproduced' } });
});

it('runs nothing for a finding that would not block', async () => {
  const { sides, finding } = await prove({ change: '1000', before: '900' }, { severity: 'minor' });
  expect([sides, finding.proof]).toEqual([[], undefined]);
});
