import {
  applyDismissals,
  dismissalOf,
  memoryWorkspace,
  parseMemory,
  RefuteError,
  rememberReview,
  reviewNeedsModel,
  runReview,
  viewReport,
} from '@refute/core';
import { describe, expect, it } from 'vitest';
import { adding, callsFor, objection, raises, reviewers, statuses, textOf } from '#testing/reviewers.js';

const FILES = { 'a.js': 'const mean = sum / count;\n', 'b.js': 'const last = list[list.length];\n' };
const MEAN = { file: 'a.js', line: 1, quote: 'const mean = sum / count;' };
const LAST = { file: 'b.js', line: 1, quote: 'const last = list[list.length];' };
const raising = (...objections) => ({ refuters: { 'refuter 1': raises(...objections) } });
const BOTH = raising(objection('By zero', MEAN), objection('Past the end', LAST));

async function review(files, script, { after, ...options } = {}) {
  const client = reviewers(script);
  const memory = after && parseMemory(JSON.stringify(rememberReview(after)));
  const report = await runReview(client, adding(files), {
    workspace: memoryWorkspace(files),
    memory,
    ...options,
  });
  return Object.assign(report, { client });
}
const ids = ({ findings }) => findings.map(({ id }) => id);
const sent = ({ client }) => callsFor(client, 'objections').map(textOf).join('');

describe('an id', () => {
  it('outlives rewording, a shorter quote and moved lines', async () => {
    const before = await review(FILES, raising(objection('By zero', MEAN)));
    const moved = { 'a.js': `// The mean.\n\n    ${FILES['a.js']}` };
    const reworded = objection('NaN when empty', { ...MEAN, quote: 'sum / count' });
    expect(ids(await review(moved, raising(reworded)))).toEqual(ids(before));
  });

  it('differs between findings on one line, and on like lines', async () => {
    const script = raising(
      objection('One', MEAN),
      objection('Two', MEAN),
      objection('Three', { ...MEAN, line: 2 }),
    );
    expect(new Set(ids(await review({ 'a.js': FILES['a.js'].repeat(2) }, script))).size).toBe(3);
  });
});

describe('memory', () => {
  it('makes no call when nothing has changed', async () => {
    const after = await review(FILES, BOTH);
    const again = await review(FILES, {}, { after });
    expect(again.client.calls).toEqual([]);
    expect(viewReport(again).headline.text).toBe('REFUTED: 2 still open');
    const options = { workspace: memoryWorkspace(FILES), memory: rememberReview(after) };
    expect(await reviewNeedsModel(adding(FILES), options)).toBe(false);
  });

  it('sends only what changed, and takes a finding for fixed only when the examiner says so', async () => {
    const after = await review(FILES, BOTH);
    const guard = { file: 'a.js', line: 1, quote: 'const mean = count && sum / count;' };
    const files = { ...FILES, 'a.js': `${guard.quote}\n` };
    const unruled = await review(files, {}, { after });
    expect(sent(unruled)).not.toContain('list.length');
    expect(sent(unruled)).toMatch(/b\.js[\s\S]*reviewed apart/);
    expect(statuses(unruled)).toEqual(['By zero: upheld', 'Past the end: upheld']);

    const rule = (title) => (title === 'By zero' ? { verdict: 'overruled', citation: guard } : {});
    const ruled = await review(files, { ...raising(objection('Zero, not NaN', guard)), rule }, { after });
    expect(viewReport(ruled).headline.text).toBe('REFUTED: 1 new, 1 still open, 1 fixed');
  });

  it('keeps the id and the words of a finding that is raised again in other words', async () => {
    const after = await review(FILES, raising(objection('By zero', MEAN)));
    const script = {
      ...raising(objection('NaN', MEAN)),
      rule: (_title, { idOf }) => ({ sameAs: idOf('By zero') }),
    };
    const again = await review({ ...FILES, 'a.js': `use(1);\n${FILES['a.js']}` }, script, { after });
    expect(again.findings).toMatchObject([
      { id: ids(after)[0], title: 'By zero', new: false, location: { line: 2 } },
    ]);
  });

  it('lets the examiner close a finding whose file is gone, with nothing to cite', async () => {
    const after = await review(FILES, BOTH);
    const report = await review(
      { 'b.js': FILES['b.js'] },
      { rule: () => ({ verdict: 'overruled' }) },
      { after },
    );
    expect(statuses(report)).toEqual(['Past the end: unresolved', 'By zero: fixed']);
  });

  it('takes all for fixed when the change is empty', async () => {
    const report = await review({}, {}, { after: await review(FILES, BOTH) });
    expect(statuses(report)).toEqual(['By zero: fixed', 'Past the end: fixed']);
  });

  it('reads again what a failed refuter left', async () => {
    const after = await review(FILES, { refuters: { 'refuter 2': new RefuteError('provider', 'Down.') } });
    expect(sent(await review(FILES, {}, { after }))).toContain('list.length');
  });

  it.each([
    { refuters: 3 },
    { rules: [{ path: 'AGENTS.md', text: 'No division.' }] },
    { summary: { text: 'Done.' } },
    { model: 'other' },
  ])('reviews in full, and says so, with other settings: %j', async (settings) => {
    const report = await review(FILES, {}, { after: await review(FILES, {}), ...settings });
    expect(sent(report)).toContain('list.length');
    expect(report.notes).toEqual([expect.stringContaining('other settings')]);
  });

  it('is refused whole when any of it is damaged', async () => {
    const memory = rememberReview(await review(FILES, BOTH));
    const damaged = [{ ...memory, findings: [memory.findings[0], {}] }, { ...memory, files: null }, []];
    for (const each of damaged) expect(() => parseMemory(JSON.stringify(each))).toThrow('damaged');
    expect(() => parseMemory(JSON.stringify({ ...memory, schemaVersion: 2 }))).toThrow('version 2');
  });
});

describe('a dismissal', async () => {
  const reviewed = await review(FILES, raising(objection('By zero', MEAN)));
  const dismissals = [dismissalOf(reviewed.findings[0], 'Never empty.')];

  it('marks its finding, which then blocks nothing, and can be taken back', () => {
    const marked = applyDismissals(reviewed, dismissals);
    expect(marked).toMatchObject({ outcome: 'survived', findings: [{ status: 'dismissed' }] });
    expect(applyDismissals(marked, [])).toMatchObject({
      outcome: 'refuted',
      findings: [{ status: 'upheld' }],
    });
  });

  it('holds when lines move and the finding is reworded', async () => {
    const moved = { 'a.js': `use(1);\n${FILES['a.js']}` };
    const report = await review(moved, raising(objection('NaN when empty', MEAN)), { dismissals });
    expect(statuses(report)).toEqual(['NaN when empty: dismissed']);
  });

  it('holds for a twin on another line that the examiner names', async () => {
    const script = { ...raising(objection('NaN', LAST)), rule: () => ({ sameAs: dismissals[0].id }) };
    expect(statuses(await review(FILES, script, { dismissals }))).toEqual(['NaN: dismissed']);
  });

  it('covers nothing more severe, and no second finding on its line', async () => {
    const worse = await review(FILES, raising(objection('By zero', MEAN, { severity: 'fatal' })), {
      dismissals,
    });
    expect(worse.outcome).toBe('refuted');
    const two = await review(FILES, raising(objection('Wrong sum', MEAN), objection('By zero', MEAN)), {
      dismissals,
    });
    expect(statuses(two)).toEqual(['Wrong sum: upheld', 'By zero: dismissed']);
  });
});
