import { describe, expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { holds, objects, rules } from '#testing/replies.js';
import { refute } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const change = (path, line = 'new') => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-old\n+${line}\n`;

it.each([
  ['no input', [], '', /Give one of/],
  ['two inputs', ['A claim.', '--pr', '-'], change('a'), /Give one of/],
  ['an empty claim', [' '], '', /claim is empty/],
  ['empty standard input', ['-'], '', /empty/],
  ['an empty diff', ['--pr', '-'], '', /empty/],
  ['text that is no diff', ['--pr', '-'], 'hello\n', /diff/],
  ['a missing file', ['--findings', 'gone.json'], '', /gone.json.*does not exist/],
  ['broken findings', ['--findings', '-'], '[{"title": "a"},', /JSON/],
  ['a claim without quotes', ['primes', 'are', 'odd'], '', /in quotes/],
  ['a mistyped command', ['doctr'], '', /no command/],
  ['a file in place of a claim', ['a.diff'], '', /--pr/],
  ['an unknown lens', ['A.', '--lenses', 'vibes'], '', /vibes.*correctness/],
  ['-n 0', ['A.', '-n', '0'], '', /at least 1/],
  ['a threshold above the panel', ['A.', '--threshold', '6'], '', /size of 5/],
  ['a flag of another command', ['verify', '-', '--threshold', '2'], 'A.', /does not take --threshold/],
  ['--base outside a repository', ['--base', 'main'], '', /repository/],
  ['an output that is a folder', ['A.', '-o', '.'], '', /Cannot write/],
  ['a claim above the limit', ['-'], 'a'.repeat(100_001), /100 kB/],
  ['findings above the limit', ['--findings', '-'], 'It leaks.\n'.repeat(10_001), /10,000/],
  ['input above the limit', ['--pr', '-'], Buffer.alloc(65 * 2 ** 20, 'a'), /64 MiB/],
])('refuses %s before any call', async (_, args, input, why) => {
  const server = await modelServer(() => holds());
  const env = { ...server.env, NODE_OPTIONS: '--max-old-space-size=512' };
  const run = await refute(args, { env, input, cwd: scratchDir({ 'a.diff': change('a') }) });
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(why) });
  expect(run.stderr).not.toMatch(/^\s+at |Unexpected failure/m);
  expect(server.calls).toEqual([]);
});

it('takes any other lone word for a claim', async () => {
  const { env } = await modelServer(() => holds());
  expect((await refute(['anything'], { env })).code).toBe(0);
});

it('puts each finding before the panel, and lets a refuted one win over an inconclusive one', async () => {
  const { env } = await modelServer(({ prompt }) =>
    prompt.includes('It is false') ? objects() : prompt.includes('It is true') ? holds() : 'Who knows.',
  );
  const input = 'It is true.\nIt is false.\nIt is murky.\n';
  const run = await refute(['--findings', '-', '--no-examine', '--json'], { env, input });
  expect(run.json().results.map(({ outcome }) => outcome)).toEqual(['survived', 'refuted', 'inconclusive']);
  expect(run.code).toBe(1);
});

describe('a diff', () => {
  it('with nothing left to review is skipped, and needs no model', async () => {
    const input = change('package-lock.json') + change('notes/a.txt');
    const run = await refute(['--pr', '-', '--ignore', 'notes/', '--json'], { input });
    expect(run.code).toBe(0);
    expect(run.json()).toMatchObject({
      outcome: 'skipped',
      omitted: [{ reason: 'lockfile' }, { reason: 'ignored' }],
    });
  });

  it.each([
    [
      'does not fit',
      change('a.js', 'x'.repeat(900)) + change('b.js', 'y'.repeat(900)),
      /size +\+1 -1 +b\.js/,
    ],
    ['is named but not shown', `${change('a.js')}Only in new: b.js\n`, /no-content.*b\.js/],
  ])('never survives when a file %s', async (_, input, row) => {
    const { env } = await modelServer(() => holds());
    const run = await refute(['--pr', '-', '--max-diff-bytes', '1000', '--max-parts', '1'], { env, input });
    expect(run.code).toBe(2);
    expect(run.stdout).toMatch(/^INCONCLUSIVE/);
    expect(run.stdout).toMatch(row);
  });

  it('comes from --base, and is skipped when nothing changed', async () => {
    const { env, calls } = await modelServer(() => holds());
    const { dir, write } = gitRepo({ 'a.js': 'old\n' });
    const review = async () => (await refute(['--base', 'main', '--json'], { env, cwd: dir })).json().outcome;
    expect(await review()).toBe('skipped');
    write({ 'a.js': 'edited\n' });
    expect(await review()).toBe('survived');
    expect(calls[0].prompt).toContain('-old\n+edited');
  });
});

it.each([
  ['a diff of its files', ['--pr', '-'], 'a.js', true],
  ['a diff with --no-repo', ['--pr', '-', '--no-repo'], 'a.js', false],
  ['a diff of other files', ['--pr', '-'], 'elsewhere.js', false],
  ['a claim', ['A claim.'], '', false],
  ['a claim with --repo', ['A claim.', '--repo', '.'], '', true],
])('shows the examiner the repository, or not, for %s', async (_, args, path, isShown) => {
  const lookups = [{ action: 'read', path: 'guard.js', query: '', line: 1 }];
  const { env, calls } = await modelServer(({ lens, ids, messages }) =>
    lens ? objects() : { ...rules(ids, 'upheld'), ...(messages.length === 2 && { lookups }) },
  );
  const { dir } = gitRepo({ 'a.js': 'new\n', 'guard.js': 'the guard\n' });
  expect((await refute(args, { env, cwd: dir, input: change(path) })).code).toBe(1);
  expect(calls.some(({ prompt }) => prompt.includes('the guard'))).toBe(isShown);
});

it('names the untracked files that --base keeps back', async () => {
  const { dir, write } = gitRepo({});
  write({ '.envrc': 'export KEY=hunter2\n' });
  const { stderr } = await refute(['--base', 'main'], { cwd: dir });
  expect(stderr).toMatch(/Not reviewed.*secrets.*\.envrc/);
});
