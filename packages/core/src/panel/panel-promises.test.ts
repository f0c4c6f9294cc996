import {
  claimTarget,
  diffTarget,
  findingTarget,
  MockClient,
  memoryWorkspace,
  pickLenses,
  planDiff,
  RefuteError,
  renderReport,
  runPanel,
  runPanels,
  viewReport,
} from '@refute/core';
import { describe, expect, it } from 'vitest';
import { describeCall } from '#testing/model-server.js';
import { holds, objects, rules } from '#testing/replies.js';

const GUARD = "if (b === 0) throw new Error('zero');";
const DIVIDES = '--- a/ratio.js\n+++ b/ratio.js\n@@ -1 +1 @@\n-return a;\n+return a / b;\n';
const UNGUARDS = `--- a/guard.js\n+++ b/guard.js\n@@ -6,3 +6,2 @@\n start();\n-${GUARD}\n ratio(a, b);\n`;
const DIVISION = { file: 'ratio.js', line: 1, quote: 'return a / b;' };
const CLAIM = claimTarget('ratio() checks for zero.');
const ONE = { lenses: pickLenses(1) };
const READ = [{ action: 'read', path: 'ratio.js', query: '', line: 1 }];
const workspace = memoryWorkspace({ 'ratio.js': 'return a / b;\n' });
const scripted = (script) => new MockClient((request) => script(describeCall(request)));
const sarifRun = (report) => JSON.parse(renderReport(report, 'sarif')).runs[0];

it.each([
  ['another part', { maxBytes: 140 }],
  ['an omitted file', { exclude: (path) => (path === 'guard.js' ? 'ignored' : undefined) }],
])('lets no guard that is deleted in %s overrule an objection', async (_, options) => {
  const before = memoryWorkspace({ 'ratio.js': 'return a;\n', 'guard.js': `start();\n${GUARD}\n` });
  const plan = planDiff(DIVIDES + UNGUARDS, options);
  const client = scripted(({ lens, ids, prompt }) => {
    if (!lens) return rules(ids, 'overruled', { citation: { file: 'guard.js', line: 2, quote: GUARD } });
    return prompt.includes('+return a / b') ? objects({ citation: DIVISION }) : holds();
  });
  expect(plan.targets[0].text).not.toContain(GUARD);
  expect((await runPanels(client, plan, { workspace: before, examine: true })).outcome).toBe('refuted');
});

describe('a refuter', () => {
  it.each([CLAIM, findingTarget({ title: 'ratio() checks for zero.' })])(
    'of a $kind reads the repository',
    async (target) => {
      const client = scripted(({ prompt }) =>
        prompt.includes('1| return a / b;') ? objects({ citation: DIVISION }) : { lookups: READ },
      );
      const result = await runPanel(client, target, { ...ONE, workspace });
      expect(result).toMatchObject({ outcome: 'refuted', votes: [{ citation: DIVISION }] });
      expect(client.calls[0].schema.schema.required[0]).toBe('lookups');
    },
  );

  it.each([
    ['a claim with no repository', CLAIM, undefined],
    ['a diff', diffTarget(DIVIDES), workspace],
  ])('of %s is offered no look-ups, and is told to abstain if unsure', async (_, target, workspace) => {
    const client = new MockClient(holds({ abstain: true, explanation: 'I have no code.' }));
    expect((await runPanel(client, target, { workspace })).outcome).toBe('inconclusive');
    expect(JSON.stringify(client.calls[0])).not.toContain('lookups');
    expect(client.calls[0].messages[0].content).toContain('you cannot tell');
  });

  it.each([workspace, undefined])('who never stops asking to see more has abstained', async (workspace) => {
    const result = await runPanel(new MockClient(holds({ lookups: READ })), CLAIM, { ...ONE, workspace });
    expect(result).toMatchObject({ outcome: 'inconclusive', votes: [{ status: 'abstained' }] });
  });

  it.each([holds({ severity: 'fatal' }), holds({ severity: 'major' }), objects({ severity: 'none' })])(
    'who says $severity with refuted $refuted gets one repair',
    async (vote) => {
      expect((await runPanel(new MockClient([vote, objects()]), CLAIM, ONE)).outcome).toBe('refuted');
      const stubborn = new MockClient(vote);
      expect((await runPanel(stubborn, CLAIM, ONE)).votes).toMatchObject([
        { status: 'error', error: expect.stringContaining('contradicts') },
      ]);
      expect(stubborn.calls).toHaveLength(2);
    },
  );
});

describe('the report', () => {
  it('names the lenses that failed, though the others decide', async () => {
    const client = scripted(({ model }) =>
      model === 'typo' ? new RefuteError('input', 'No such model.') : holds(),
    );
    const report = await runPanels(client, { targets: [CLAIM] }, { models: ['good', 'typo'] });
    const words = 'No such model. (No vote from evidence on typo, security on typo.)';
    expect(viewReport(report)).toMatchObject({ status: 'pass', problems: [words] });
    expect(sarifRun(report).invocations[0].toolExecutionNotifications).toMatchObject([
      { message: { text: words } },
    ]);
  });

  it.each(['text', 'markdown', 'json', 'sarif'])("shows the examiner's leads as %s", async (format) => {
    const leads = [{ title: 'Rounding is lost', description: 'It returns a float.', citation: DIVISION }];
    const client = scripted(({ lens, ids }) => (lens ? objects() : { ...rules(ids, 'overruled'), leads }));
    const report = await runPanels(client, { targets: [CLAIM] }, { workspace, examine: true });
    expect(report.outcome).toBe('survived');
    expect(renderReport(report, format)).toContain('Rounding is lost');
  });

  it('says who objects, and gives no score to what survived', async () => {
    const textOf = async (vote) => {
      const client = scripted(({ lens, ids }) => (lens ? vote : rules(ids, 'upheld')));
      return renderReport(await runPanels(client, { targets: [CLAIM] }, { examine: true }), 'text');
    };
    expect(await textOf(objects())).toMatch(/correctness +objects \(major, stands\)/);
    expect(await textOf(holds())).toMatch(/^SURVIVED: 0\/5 refuters object\n/);
    expect(await textOf(holds({ abstain: true }))).toMatch(
      /^INCONCLUSIVE: 0\/5 refuters object, 5 abstained/,
    );
  });

  it('gives no removed line as a line of the new file in SARIF', async () => {
    const client = new MockClient(objects({ citation: { file: 'guard.js', line: 7, quote: GUARD } }));
    const [{ locations, message }] = sarifRun(await runPanels(client, planDiff(UNGUARDS), ONE)).results;
    expect(locations).toMatchObject([
      { physicalLocation: { artifactLocation: { uri: 'guard.js' }, region: { startLine: 1 } } },
    ]);
    expect(message.text).toContain(`In removed code: ${GUARD}`);
  });
});
