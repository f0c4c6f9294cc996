import {
  MockClient,
  memoryWorkspace,
  parseReport,
  REVIEW_LENSES,
  RefuteError,
  renderReport,
  runReview,
  viewReport,
} from '@refute/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  adding,
  CALLER,
  callsFor,
  DELETED_GUARD,
  DIFF,
  DIVISION,
  LOOKUP,
  objection,
  raises,
  reviewers,
  statuses,
  textOf,
  workspace,
} from '#testing/reviewers.js';

const review = (script, options = {}, diff = DIFF) =>
  runReview(reviewers(script), diff, { workspace, ...options });
const first = (...objections) => ({ 'refuter 1': raises(...objections) });
const INVENTED = { file: 'users.js', line: 1, quote: 'nothing like this is there' };
const search = (query) => ({ action: 'search', path: '', query, line: 1 });

describe('the hunt', () => {
  it.each([1, 2, 4, 9])(
    'deals every lens once among %i refuters, after what they share',
    async (refuters) => {
      const client = reviewers();
      await runReview(client, DIFF, { workspace, refuters });
      const dealt = client.calls.flatMap((call) =>
        [...textOf(call).matchAll(/^Lens: (\w+)$/gm)].map(([, id]) => id),
      );
      expect(dealt.sort()).toEqual(REVIEW_LENSES.map(({ id }) => id).sort());
      const shared = new Set(client.calls.map((call) => textOf(call).split('\nLens: ')[0]));
      expect([...shared]).toEqual([expect.stringContaining('+2|   return users.get(id);')]);
    },
  );

  it('only appends to a conversation, and says when the last turn has come', async () => {
    const looks = ({ messages }) =>
      messages.at(-1).content.includes('No more look-ups')
        ? raises(objection('Anyone gets in', CALLER))
        : { lookups: [search(`findUser${'(id)'.slice(0, messages.length / 2)}`)], objections: [] };
    const client = reviewers({ refuters: { 'refuter 1': looks } });
    const report = await runReview(client, DIFF, { workspace, refuters: 1, maxTurns: 3 });
    const turns = callsFor(client, 'objections').map(({ messages }) => messages);
    expect(turns.map(({ length }) => length)).toEqual([2, 4, 6, 8]);
    expect(turns[3].slice(0, 6)).toEqual(turns[2]);
    expect(turns[1][3].content).toContain('auth.js:2:');
    expect(report.findings).toMatchObject([{ status: 'upheld', location: { file: 'auth.js', line: 2 } }]);
  });

  it('says that a search was cut', async () => {
    const many = memoryWorkspace({ 'many.js': 'use(x);\n'.repeat(80) });
    const client = new MockClient([{ lookups: [search('use(')], objections: [] }, raises()]);
    await runReview(client, DIFF, { workspace: many, refuters: 1 });
    expect(client.calls[1].messages.at(-1).content).toContain('Cut after 50');
  });

  it("leaves an objection unheard after one repair, and hears the refuter's others", async () => {
    const client = reviewers({
      refuters: first(objection('Invented', INVENTED), objection('Small', DIVISION, { severity: 'minor' })),
    });
    const report = await runReview(client, DIFF, { workspace, refuters: 1 });
    expect(callsFor(client, 'objections')).toHaveLength(2);
    expect(report).toMatchObject({ outcome: 'inconclusive', unheard: [{ title: 'Invented' }] });
    expect(statuses(report)).toEqual(['Small: upheld']);
  });

  it('does not let a repair drop an objection', async () => {
    const client = new MockClient([raises(objection('Invented', INVENTED)), raises()]);
    const report = await runReview(client, DIFF, { workspace, refuters: 1 });
    expect(report).toMatchObject({ outcome: 'inconclusive', unheard: [{ title: 'Invented' }] });
  });

  it('places removed code at the line that now stands there', async () => {
    const { findings } = await review({ refuters: first(objection('Guard gone', DELETED_GUARD)) });
    expect(findings).toMatchObject([{ quoteIn: 'removed', location: { file: 'users.js', line: 2 } }]);
  });

  it('names all files in each part, and merges twins across parts', async () => {
    const files = { 'a.js': `first(${'1'.repeat(700)});\n`, 'b.js': `second(${'2'.repeat(700)});\n` };
    const inPart = ({ speaker: { target } }) =>
      raises(
        objection(`Part ${target}`, {
          file: `${'ab'[target]}.js`,
          line: 1,
          quote: ['first(11', 'second(22'][target],
        }),
      );
    const client = reviewers({
      refuters: { 'refuter 1': inPart },
      rule: (_title, { idOf }) => ({ sameAs: idOf('Part 0') }),
    });
    const report = await runReview(client, adding(files), {
      workspace: memoryWorkspace(files),
      maxBytes: 1024,
    });
    const hunts = callsFor(client, 'objections').map(textOf);
    expect(hunts).toHaveLength(4);
    expect(hunts.every((text) => text.includes('a.js') && text.includes('b.js'))).toBe(true);
    expect(report.findings).toHaveLength(1);
  });

  it('keeps a share of the budget for the examiner', async () => {
    const digs = ({ messages }) =>
      messages.at(-1).content.includes('No more look-ups')
        ? raises(objection('Anyone gets in', LOOKUP))
        : { lookups: [search(`name${messages.length}`)], objections: [] };
    const report = await review(
      { refuters: { 'refuter 1': digs, 'refuter 2': digs } },
      { budgetTokens: 14_000 },
    );
    expect(statuses(report)).toEqual(['Anyone gets in: upheld']);
    expect(report.usage.promptTokens + report.usage.completionTokens).toBeLessThanOrEqual(14_000);
  });
});

describe('the examination', () => {
  it('makes twins one finding, with every refuter and the strongest status and severity', async () => {
    const report = await review({
      refuters: {
        'refuter 1': raises(objection('Returns undefined', LOOKUP, { severity: 'minor' })),
        'refuter 2': raises(objection('Anyone gets in', CALLER, { severity: 'fatal' })),
      },
      rule: (title, { idOf }) =>
        title === 'Anyone gets in' ? { verdict: 'unresolved', sameAs: idOf('Returns undefined') } : {},
    });
    expect(report.findings).toMatchObject([
      { status: 'upheld', severity: 'fatal', refuters: ['refuter 1', 'refuter 2'] },
    ]);
  });

  it.each([
    ['code that is there', CALLER, 'overruled', 'survived'],
    ['nothing', null, 'unresolved', 'refuted'],
    ['invented code', INVENTED, 'unresolved', 'refuted'],
    ['code that the change deletes', DELETED_GUARD, 'unresolved', 'refuted'],
  ])('takes an overruling that cites %s', async (_what, citation, status, outcome) => {
    const rule = () => ({ verdict: 'overruled', citation, severity: 'minor' });
    const report = await review({ refuters: first(objection('No id', LOOKUP)), rule });
    expect(report).toMatchObject({ outcome, findings: [{ status }] });
  });

  it('keeps the fullest reason among twins', async () => {
    const report = await review({
      refuters: first(objection('Anyone gets in', LOOKUP), objection('Null is gone', CALLER)),
      rule: (title, { idOf }) =>
        title === 'Null is gone'
          ? { rationale: 'The caller tests for null.' }
          : { rationale: 'The same.', sameAs: idOf('Null is gone') },
    });
    expect(report.findings).toMatchObject([
      { title: 'Anyone gets in', rationale: 'The caller tests for null.' },
    ]);
  });

  it('is shown the code that an objection mentions', async () => {
    const explanation = 'The caller at auth.js:2 tests for null, unlike missing.js:9.';
    const client = reviewers({ refuters: first(objection('Anyone gets in', LOOKUP, { explanation })) });
    await runReview(client, DIFF, { workspace });
    expect(textOf(callsFor(client, 'rulings')[0])).toContain(`2|   ${CALLER.quote}`);
  });

  it('leaves findings standing when the examiner fails', async () => {
    const rule = () => {
      throw new Error('down');
    };
    const report = await review({ refuters: first(objection('Anyone gets in', LOOKUP)), rule });
    expect(report).toMatchObject({ outcome: 'refuted', findings: [{ status: 'unresolved' }] });
  });

  it.each([
    ['upheld', ['By zero: upheld']],
    ['unresolved', ['By zero: unresolved']],
    ['overruled', []],
  ])('examines a lead once, which is %s', async (verdict, expected) => {
    const client = reviewers({
      refuters: first(objection('False', LOOKUP)),
      rule: (title) => ({ verdict: title === 'False' ? 'overruled' : verdict, citation: DIVISION }),
      leads: [{ title: 'By zero', description: 'No people.', citation: DIVISION }],
    });
    expect(statuses(await runReview(client, DIFF, { workspace }))).toEqual([...expected, 'False: overruled']);
    expect(callsFor(client, 'rulings')).toHaveLength(2);
  });

  it('gives a replacement the indentation of its line', async () => {
    const rule = () => ({ fix: 'Return null.', replacement: 'return users.get(id) ?? null;' });
    const { findings } = await review({ refuters: first(objection('Anyone gets in', LOOKUP)), rule });
    expect(findings).toMatchObject([{ fix: 'Return null.', replacement: '  return users.get(id) ?? null;' }]);
  });
});

describe('the outcome', () => {
  const minor = first(objection('Small', DIVISION, { severity: 'minor' }));
  const down = { 'refuter 2': new RefuteError('provider', 'Down.') };

  it.each([
    ['survived', { refuters: minor }, {}],
    ['refuted', { refuters: minor }, { failOn: 'minor' }],
    ['inconclusive', { refuters: down }, {}],
    ['refuted', { refuters: { ...down, ...first(objection('Big', LOOKUP)) } }, {}],
  ])('is %s (%#)', async (outcome, script, options) => {
    expect((await review(script, options)).outcome).toBe(outcome);
  });

  it('is skipped, with no call, on an empty change', async () => {
    const client = reviewers();
    expect((await runReview(client, '')).outcome).toBe('skipped');
    expect(client.calls).toEqual([]);
  });

  it('says that it saw the diff alone', async () => {
    expect(renderReport(await runReview(reviewers(), DIFF), 'text')).toContain('saw the diff alone');
  });

  it('never passes with a refuter failed or a blocking objection not overruled, and gives distinct ids', async () => {
    const raised = fc.record({
      citation: fc.constantFrom(LOOKUP, DIVISION, CALLER, INVENTED),
      severity: fc.constantFrom('fatal', 'major', 'minor'),
      verdict: fc.constantFrom('upheld', 'overruled', 'unresolved'),
      twin: fc.option(fc.nat(5)),
    });
    const property = fc.asyncProperty(
      fc.array(raised, { maxLength: 6 }),
      fc.boolean(),
      async (all, fails) => {
        const report = await review({
          refuters: {
            ...first(
              ...all.map(({ citation, severity }, index) => objection(`${index}`, citation, { severity })),
            ),
            ...(fails && down),
          },
          rule: (title, { idOf }) => ({
            verdict: all[title].verdict,
            citation: CALLER,
            sameAs: idOf(`${all[title].twin}`),
          }),
        });
        const heard = all.filter(({ citation }) => citation !== INVENTED);
        if (heard.some(({ severity, verdict }) => severity !== 'minor' && verdict !== 'overruled'))
          expect(report.outcome).toBe('refuted');
        if (fails || heard.length < all.length) expect(viewReport(report).status).not.toBe('pass');
        expect(new Set(report.findings.map(({ id }) => id)).size).toBe(report.findings.length);
        expect(parseReport(JSON.stringify(report))).toEqual(JSON.parse(JSON.stringify(report)));
      },
    );
    await fc.assert(property, { seed: 13, numRuns: 150 });
  });
});

describe('a summary', () => {
  const summary = { text: 'Lookups are faster.\nAdded a test for unknown users.', name: 'done.md' };
  const claim = { file: 'done.md', line: 2, quote: 'Added a test for unknown users.' };

  it('goes to one more refuter alone, who may cite it', async () => {
    const client = reviewers({ refuters: { summary: raises(objection('No such test', claim)) } });
    const report = await runReview(client, DIFF, { workspace, summary });
    const readers = callsFor(client, 'objections').filter((call) =>
      textOf(call).includes('Lookups are faster'),
    );
    expect(readers.map(textOf)).toEqual([expect.stringMatching(/^Lens: summary$/m)]);
    expect(report).toMatchObject({
      outcome: 'refuted',
      findings: [{ location: { file: 'done.md', line: 2 } }],
    });
  });

  it('is checked when nothing was changed', async () => {
    const report = await review(
      { refuters: { summary: raises(objection('No such test', claim)) } },
      { summary },
      '',
    );
    expect(report.outcome).toBe('refuted');
  });
});

describe('the report', () => {
  const script = {
    refuters: first(
      objection('By zero', DIVISION),
      objection('Anyone gets in', LOOKUP, { severity: 'fatal' }),
      objection('False', CALLER),
    ),
    rule: (title) =>
      title === 'False'
        ? { verdict: 'overruled', citation: CALLER }
        : { fix: `Mend: ${title}.`, replacement: title === 'By zero' ? '  total / (people || 1);' : null },
  };

  it('lists the bugs in plain words, the worst first', async () => {
    const text = renderReport(await review(script), 'text');
    expect(text).toMatch(/^REFUTED: 2 problems; 1 ruled out/);
    expect(text).toMatch(
      /Anyone gets in[\s\S]*users\.js:2[\s\S]*When: Anyone[\s\S]*Mend: Anyone[\s\S]*By zero/,
    );
    expect(text).not.toMatch(/score|threshold|kill shot/i);
  });

  it('gives SARIF a fingerprint and a fix', async () => {
    const report = await review(script);
    const [, division, ...rest] = JSON.parse(renderReport(report, 'sarif')).runs[0].results;
    expect(rest).toEqual([]);
    expect(Object.values(division.partialFingerprints)).toContain(report.findings[1].id);
    expect(division.fixes[0].artifactChanges[0].replacements[0].insertedContent.text).toContain(
      'people || 1',
    );
  });
});
