import {
  MockClient,
  memoryWorkspace,
  parseReport,
  RefuteError,
  renderReport,
  runSpar,
  viewReport,
} from '@refute/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { debaters } from '#testing/debaters.js';
import { describeCall } from '#testing/model-server.js';

const GUARD = { file: 'a.js', line: 1, quote: 'if (!user) return null;' };
const workspace = memoryWorkspace({ 'a.js': `${GUARD.quote}\nuse(user.name);\n` });
const finding = (title, extra = {}) => ({ title, location: { file: 'a.js', line: 2 }, ...extra });
const REFUTED = { verdict: 'REFUTED', citation: GUARD };
const modified = (title) => ({ verdict: 'MODIFIED', revised: { title } });
const course = ({ rounds }) => rounds.map(({ challenged, verdict }) => `${challenged} ${verdict}`);

async function spar(findings, script, options = {}) {
  const play = debaters(script);
  const client = new MockClient((request) => play(describeCall(request)));
  const report = await runSpar(client, findings, { workspace, ...options });
  return { ...report, calls: client.calls.map(describeCall) };
}

it.each(['text', 'markdown', 'sarif'])('shows no label that nobody gave, as %s', async (format) => {
  const shown = async (extra) => {
    const { calls, ...report } = await spar([finding('Null user', extra)], {});
    expect(report.findings[0].confidence).toBe('HUNCH');
    return renderReport(report, format);
  };
  expect(await shown({})).not.toMatch(/HUNCH|challenged/);
  expect(await shown({ confidence: 'HUNCH' })).toContain('HUNCH');
});

it('lets every finding out exactly once, whatever the models say', async () => {
  const ids = fc.constantFrom('F1', 'F2', 'F3', 'F9', 7, null);
  const replies = fc.oneof(
    { weight: 1, arbitrary: fc.string() },
    {
      weight: 1,
      arbitrary: fc.constantFrom('network', 'budget', 'reply').map((code) => new RefuteError(code, 'No.')),
    },
    {
      weight: 14,
      arbitrary: fc.record({
        explanation: fc.constant('Because.'),
        verdict: fc.constantFrom('UPHELD', 'REFUTED', 'REFUTED', 'MODIFIED', 'other'),
        revised: fc.option(fc.record({ title: fc.string(), id: ids })),
        citation: fc.constantFrom(GUARD, GUARD, null, { ...GUARD, quote: 'invented guard' }),
        next: ids,
        leads: fc.constantFrom([], [{ title: 'Something else' }]),
        audit: fc.array(
          fc.record({
            id: ids,
            risk: fc.constant('LOW'),
            verdict: fc.constantFrom('GENUINE', 'MANUFACTURED'),
          }),
        ),
      }),
    },
  );
  const settings = fc.record(
    { courts: fc.integer({ min: 1, max: 3 }), maxRounds: fc.integer({ min: 1, max: 9 }) },
    { requiredKeys: [] },
  );
  let prunings = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.nat(4),
      fc.array(replies, { minLength: 1, maxLength: 20 }),
      settings,
      async (size, script, options) => {
        const findings = Array.from({ length: size }, (_, original) =>
          finding('The same title', { original }),
        );
        const client = new MockClient((_, index) => script[index % script.length]);
        const report = await runSpar(client, findings, { workspace, ...options });
        const out = [...report.findings, ...report.pruned];
        expect(out.map(({ original }) => original).sort()).toEqual(findings.map(({ original }) => original));
        expect(report.audit.map(({ id }) => id)).toEqual(out.map(({ id }) => id).sort());
        for (const { citation } of report.pruned) expect(citation).toEqual(GUARD);
        expect(parseReport(JSON.stringify(report))).toEqual(report);
        prunings += report.pruned.length;
      },
    ),
  );
  expect(prunings).toBeGreaterThan(10);
});

describe('rounds', () => {
  it('take the most confident finding first, then two quiet stability rounds', async () => {
    const findings = [
      finding('a', { confidence: 'QUESTION' }),
      finding('b'),
      finding('c', { confidence: 'VERIFIED' }),
    ];
    const report = await spar(findings, {});
    expect(report.rounds.slice(0, 3).map(({ challenged }) => challenged)).toEqual(['F3', 'F2', 'F1']);
    expect(report.rounds.map(({ stability }) => stability)).toEqual([false, false, false, true, true]);
    expect(report.stable).toBe(true);
    const challenges = report.calls.filter(({ schema }) => schema === 'antithesis');
    expect(challenges.map(({ prompt }) => prompt.includes('new angle'))).toEqual([
      false,
      false,
      false,
      true,
      true,
    ]);
  });

  it('start counting again after a change', async () => {
    const report = await spar([finding('a')], { syntheses: [{}, {}, modified('narrower')] });
    expect(course(report)).toEqual(['F1 UPHELD', 'F1 UPHELD', 'F1 MODIFIED', 'F1 UPHELD', 'F1 UPHELD']);
    expect(report).toMatchObject({ stable: true, findings: [{ title: 'narrower', status: 'modified' }] });
  });

  it('end at the cap, as unstable', async () => {
    const report = await spar(
      [finding('a')],
      { syntheses: ['b', 'c', 'd', 'e'].map(modified) },
      { maxRounds: 3 },
    );
    expect(report.rounds).toHaveLength(3);
    expect(report.stable).toBe(false);
  });

  it('end when no finding is left', async () => {
    const report = await spar([finding('a')], { syntheses: [REFUTED] });
    expect(course(report)).toEqual(['F1 REFUTED']);
    expect(report).toMatchObject({
      stable: true,
      findings: [],
      pruned: [{ title: 'a', reason: 'The synthesis speaks.' }],
    });
  });

  it('give each role its own model and conversation', async () => {
    const roles = { antithesis: 'a', thesis: 't', synthesis: 's', auditor: 'x' };
    const { calls } = await spar([finding('a')], { syntheses: [REFUTED] }, { roles });
    expect(calls.map(({ model, messages }) => `${model} ${messages.length}`)).toEqual([
      'a 2',
      't 2',
      's 2',
      'x 2',
    ]);
  });
});

it('prunes a finding that has a place only with a checked citation', async () => {
  const invented = { verdict: 'REFUTED', citation: { ...GUARD, quote: 'if (user === undefined) return;' } };
  const syntheses = Array(20).fill(invented);
  expect(await spar([finding('a')], { syntheses })).toMatchObject({
    findings: [{ status: 'unresolved' }],
    pruned: [],
  });
  expect((await spar([{ title: 'no place' }], { syntheses })).pruned).toHaveLength(1);
});

it('lists what it stumbles on as a lead, never as a finding', async () => {
  const report = await spar([finding('a')], {
    syntheses: [{ leads: [{ title: 'A leak', description: 'Here.' }] }],
  });
  expect(report.leads).toMatchObject([{ title: 'A leak' }]);
  expect(report.findings.map(({ title }) => title)).toEqual(['a']);
});

describe('the audit', () => {
  it('reverts a manufactured revision and pruning, and only marks an unchanged finding', async () => {
    const findings = ['a', 'b', 'c'].map((title) => finding(title));
    const report = await spar(findings, {
      syntheses: [modified('reworded'), REFUTED],
      audit: () => 'MANUFACTURED',
    });
    expect(report.findings.map(({ title, status }) => `${title} ${status}`)).toEqual([
      'a reverted',
      'b reverted',
      'c upheld',
    ]);
    expect(report.pruned).toEqual([]);
  });

  it('lets no pruning stand that it gave no row', async () => {
    const report = await spar([finding('a')], { syntheses: [REFUTED], audit: () => undefined });
    expect(report).toMatchObject({ findings: [{ status: 'reverted' }], audit: [{ audited: false }] });
  });

  it('sees all courts together, and sends back once what it threw out', async () => {
    const script = {
      syntheses: [REFUTED, REFUTED, REFUTED],
      audit: (id) => (id === 'F2' ? 'MANUFACTURED' : 'GENUINE'),
    };
    const report = await spar([finding('a'), finding('b')], script, { courts: 2 });
    expect(course(report)).toEqual(['F1 REFUTED', 'F2 REFUTED', 'F2 REFUTED']);
    expect(report.calls.filter(({ schema }) => schema === 'audit').map(({ ids }) => ids)).toEqual([
      ['F1', 'F2'],
      ['F2'],
    ]);
    expect(report).toMatchObject({ pruned: [{ id: 'F1' }], findings: [{ id: 'F2', status: 'reverted' }] });
  });
});

it('reaches no verdict when no model answers', async () => {
  const report = await runSpar(new MockClient(new Error('Down.')), [finding('a')], { workspace });
  expect(viewReport(report)).toMatchObject({ status: 'no-verdict', problems: ['Down.'] });
});

it("lets a finding from an earlier debate's report out once", async () => {
  const earlier = await spar([finding('False'), finding('True')], { syntheses: [REFUTED] });
  const report = await spar([...earlier.findings, ...earlier.pruned], { syntheses: [REFUTED] });
  expect([report.pruned, report.findings]).toMatchObject([[{ title: 'True' }], [{ title: 'False' }]]);
});
