import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sendJson } from '#testing/http-server.js';
import { modelServer } from '#testing/model-server.js';
import { itemText, rules } from '#testing/replies.js';
import { refute, repoPath } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const TASK = 'Make add() add.';
const SOURCE = 'const add = (a, b) => a - b;\n\nconst name = "sum";\n';
const read = (...path) => readFileSync(join(...path), 'utf8');
const replace = (oldText, newText, path = 'sum.js') => ({ action: 'replace', path, oldText, newText });
const write = (path, newText) => ({ action: 'write', path, oldText: '', newText });
const edits = (list, report = 'Edited.') => ({ lookups: [], edits: list, report, done: true });
const finding = (problem, about = 'work') => ({ file: 'sum.js', line: 1, problem, fix: 'Mend it.', about });
const found = (...findings) => ({ lookups: [], explanation: '', findings });
const look = (line) => [{ action: 'read', path: 'sum.js', query: '', line }];
const refuses = (_, response) => void sendJson(response, 400, { error: { message: 'Out of order.' } });

/** Overrules the items that hold `TASTE` or `EXTRA`. */
function fairJudge({ ids, prompt }) {
  const itemOf = (id) => itemText(prompt, id);
  const ruled = ids.map((id) => rules([id], /TASTE|EXTRA/.test(itemOf(id)) ? 'overruled' : 'upheld'));
  return { ...rules([]), rulings: ruled.flatMap(({ rulings }) => rulings) };
}

/** Each role is a model of the same name. */
async function setUp(roles = {}, repo = gitRepo({ 'sum.js': SOURCE })) {
  const script = {
    worker: () => edits([replace('a - b', 'a + b')]),
    adversary: () => found(),
    judge: fairJudge,
    ...roles,
  };
  const server = await modelServer((call, response) => script[call.model](call, response));
  const [home, tmp] = [scratchDir(), scratchDir()];
  const env = { ...server.env, HOME: home, TMPDIR: tmp };
  const models = ['worker', 'adversary', 'judge', 'reconciler'].flatMap((role) => [`--${role}`, role]);
  const run = (flags = [], { task = TASK, ...options } = {}) =>
    refute(['adversarialize', task, ...models, '--json', ...flags], { cwd: repo.dir, env, ...options });
  const promptsOf = (role) => server.calls.filter(({ model }) => model === role).map(({ prompt }) => prompt);
  return { repo, run, promptsOf, tmp, home };
}

/** Every file, those in .git too. */
function everyFile(dir) {
  const files = readdirSync(dir, { recursive: true }).filter((path) => statSync(join(dir, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(dir, path), 'latin1')]));
}

const mending = {
  worker: () => edits([replace('a - b', 'a * b')], 'It adds now.'),
  adversary: () =>
    found(finding('It multiplies.'), finding('TASTE: rename it.'), finding('Which types?', 'task')),
  reconciler: () => edits([replace('a * b', 'a + b')]),
};

describe('the four roles', () => {
  test('each sees what it should, and the patch holds the mended work', async () => {
    const { repo, run, promptsOf } = await setUp(mending);
    const context = join(scratchDir({ 'notes.md': 'BACKGROUND' }), 'notes.md');
    const result = await run(['--context', context, '--check', 'echo TESTS RAN; grep -q "a + b" sum.js']);
    const report = result.json();
    expect(result.code).toBe(0);
    expect(promptsOf('worker')[0]).toMatch(/BACKGROUND.*Make add\(\) add\.$/s);
    for (const text of [TASK, 'It adds now.', '+const add = (a, b) => a * b;', 'check failed', 'TESTS RAN\n'])
      expect(promptsOf('adversary')[0]).toContain(text);
    expect(promptsOf('reconciler')[0]).toMatch(/It adds now.*It multiplies/s);
    expect(promptsOf('reconciler').join()).not.toMatch(/TASTE|Which types|BACKGROUND|Make add/);
    expect(report.findings.map(({ ruling }) => ruling)).toEqual(['accepted', 'rejected', 'question']);
    expect(report.questions).toEqual(['Which types?']);
    expect(report.checks.map(({ exitCode }) => exitCode)).toEqual([1, 0]);
    expect(read(report.patch.file)).toBe(report.patch.text);
    expect(read(repo.dir, 'sum.js')).toBe(SOURCE);
    repo.git('apply', report.patch.file);
    expect(read(repo.dir, 'sum.js')).toBe(SOURCE.replace('a - b', 'a + b'));

    const saved = join(scratchDir({ 'r.json': result.stdout }), 'r.json');
    for (const format of ['text', 'markdown', 'sarif'])
      expect((await refute(['show', saved, '--format', format])).stdout).toContain('It multiplies.');
  });

  test('the adversary cannot write, and with nothing accepted the run ends', async () => {
    const adversary = () => ({ ...found(finding('TASTE')), edits: [write('planted.js', 'x')] });
    const { run, promptsOf } = await setUp({ adversary });
    const report = (await run()).json();
    expect(report.patch.files).toEqual([{ path: 'sum.js', added: 1, removed: 1 }]);
    expect(report).toMatchObject({ outcome: 'done', reviewed: true, reconciler: null });
    expect(promptsOf('reconciler')).toEqual([]);
  });

  test('edits are reviewed though the worker gives no report', async () => {
    const steps = [edits([replace('a - b', 'a + b')], ''), edits([], '')];
    const { run } = await setUp({ worker: () => steps.shift() });
    expect((await run()).json()).toMatchObject({
      outcome: 'done',
      reviewed: true,
      patch: { files: [{ path: 'sum.js' }] },
    });
    expect((await (await setUp({ worker: () => edits([], '') })).run()).json().outcome).toBe('failed');
  });

  test('a task may ask for an answer', async () => {
    const { run, promptsOf } = await setUp({ worker: () => edits([], 'It subtracts.') });
    const result = await run(['--apply']);
    expect(result.code).toBe(0);
    expect(result.json()).toMatchObject({
      worker: { report: 'It subtracts.' },
      patch: { text: '', file: null },
    });
    expect(promptsOf('adversary')[0]).toContain('No file was changed.');
  });

  test('a writer hears why an edit was refused, and reads its own edits', async () => {
    const steps = [
      { ...edits([replace('a-b', 'a + b')]), lookups: look(1) },
      { ...edits([replace('a - b', 'a + b'), write('../out.js', '')]), lookups: look(1) },
      edits([]),
    ];
    const { run, promptsOf } = await setUp({ worker: () => steps.shift() });
    const { notes } = (await run()).json();
    expect(promptsOf('worker')[2]).toMatch(/does not hold that oldText.*1\| const add = \(a, b\) => a \+ b/s);
    expect(notes).toEqual([expect.stringContaining('refused: ../out.js')]);
  });

  test('a writer that never ends is stopped, and that is reported', async () => {
    let turn = 0;
    const { run } = await setUp({ worker: () => ({ ...edits([write('n.txt', `${++turn}`)]), done: false }) });
    expect((await run()).json().notes).toContainEqual(expect.stringContaining('cap of 20 turns'));
    expect(turn).toBe(21);
  });

  test('the caps on look-ups are reported', async () => {
    const looking = (answer) => (call) => ({ ...answer(call), lookups: look(call.messages.length) });
    const { run } = await setUp({
      adversary: looking(() => found(finding('TASTE'))),
      judge: looking(fairJudge),
    });
    expect((await run()).json().notes).toEqual([
      'The adversary reached its cap of look-ups.',
      'The judge reached its cap of look-ups.',
    ]);
  });

  test('a worker that only repeats a look-up has not done the task', async () => {
    const { run } = await setUp({ worker: () => ({ ...edits([], ''), lookups: look(1) }) });
    const result = await run();
    expect(result.code).toBe(2);
    expect(result.json()).toMatchObject({
      error: expect.stringContaining('changed no file and gave no answer'),
      notes: ['The worker stopped before it was done.'],
    });
  });

  test('a change too large to review whole is unfinished', async () => {
    const { run } = await setUp({ worker: () => edits([write('big.txt', 'a long line\n'.repeat(100_000))]) });
    const result = await run(['--apply']);
    expect(result.code).toBe(2);
    expect(result.json()).toMatchObject({ reviewed: false, patch: { applied: false } });
    expect(result.stderr).toContain('too large');
  });

  test("a model's words stay text in a terminal and in Markdown", async () => {
    const words = '\x1b[2J<img src=x>\n```\n# DONE';
    const { run } = await setUp({ ...mending, adversary: () => found(finding(`TASTE ${words}`)) });
    const { stdout: input } = await run();
    expect((await refute(['show', '-'], { input })).stdout).not.toContain('\x1b');
    const { stdout } = await refute(['show', '-', '--format', 'markdown'], { input });
    expect(stdout).toContain('img src');
    expect(stdout).not.toMatch(/(?<!\\)<img|^# DONE$/m);
  });

  test.each([
    ['withdrawn', edits([replace('"EXTRA"', '"sum"'), { action: 'delete', path: 'more.js' }])],
    ['reverted', edits([], 'I stand by them.')],
  ])("the reconciler's extras are sent back, and %s", async (fate, second) => {
    const steps = [
      edits([replace('a * b', 'a + b'), replace('"sum"', '"EXTRA"'), write('more.js', 'EXTRA')]),
      second,
    ];
    const { repo, run, promptsOf } = await setUp({ ...mending, reconciler: () => steps.shift() });
    const { reconciler } = (await run(['--apply'])).json();
    expect(promptsOf('reconciler')[1]).toMatch(/Revert them.*\+const name = "EXTRA"/s);
    expect(reconciler.extras).toMatchObject([
      { path: 'more.js', fate },
      { path: 'sum.js', fate },
    ]);
    expect(read(repo.dir, 'sum.js')).toBe(SOURCE.replace('a - b', 'a + b'));
    expect(repo.git('status', '--porcelain')).toBe(' M sum.js\n');
  });
});

test.each([
  ['text', 'DONE: 1 file changed'],
  ['markdown', '## Questions for you'],
  ['json', '"schemaVersion": 1'],
])('a saved report still opens as %s', async (format, expected) => {
  const saved = repoPath('packages/cli/fixtures/reports/adversarialize.json');
  const { code, stdout } = await refute(['show', saved, '--format', format]);
  expect(code).toBe(0);
  for (const text of [expected, 'rejected', 'withdrawn', 'mean.js']) expect(stdout).toContain(text);
});

describe("the user's work", () => {
  test.each([
    ['good', {}, 0],
    ['failed', { adversary: refuses }, 2],
  ])('is the same, byte for byte, after a %s run, and is not in the patch', async (_, roles, code) => {
    const { repo, run, tmp } = await setUp(roles);
    repo.write({ 'sum.js': 'stashed' });
    repo.git('stash');
    repo.write({ 'sum.js': `${SOURCE}// staged\n`, 'draft.txt': 'untracked' });
    repo.git('add', 'sum.js');
    const marks = scratchDir();
    for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change', 'pre-commit']) {
      repo.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${marks}/${hook}` });
      chmodSync(join(repo.dir, '.git/hooks', hook), 0o755);
    }
    const before = everyFile(repo.dir);
    const setup =
      'git config core.hooksPath x; git branch b; git stash clear; touch deps; echo // setup >> sum.js';
    const result = await run([
      '--setup',
      setup,
      '--check',
      'touch log; cat deps draft.txt; grep staged sum.js',
    ]);
    const { patch, checks } = result.json();
    expect(result.code).toBe(code);
    expect(checks).toMatchObject([{ exitCode: 0, output: 'untracked// staged' }]);
    expect(patch.files).toEqual([{ path: 'sum.js', added: 1, removed: 1 }]);
    expect(everyFile(repo.dir)).toEqual(before);
    expect([...readdirSync(marks), ...readdirSync(tmp)]).toEqual([]);
  });

  test.each([
    ['the check fails', {}, 1, ['--check', 'exit 3']],
    [
      'the worker fails half way',
      {
        worker: (call, response) =>
          call.messages.length > 2 ? refuses(call, response) : { ...mending.worker(), done: false },
      },
      2,
    ],
    ['the adversary fails', { adversary: refuses }, 2],
    ['the adversary writes prose', { adversary: () => 'Looks fine to me.' }, 2],
    ['the adversary gives no list', { adversary: () => ({ lookups: [], explanation: 'Fine.' }) }, 2],
    [
      'the adversary only looks',
      { adversary: ({ messages }) => ({ ...found(), lookups: look(messages.length) }) },
      2,
    ],
    ['the judge fails', { ...mending, judge: refuses }, 2],
    ['the judge skips a finding', { ...mending, judge: () => rules(['F2'], 'overruled') }, 2],
    ['the reconciler fails', { ...mending, reconciler: refuses }, 2],
    [
      'the judge fails on the fixes',
      { ...mending, judge: (call) => (call.ids[0] === 'C1' ? '?' : fairJudge(call)) },
      2,
    ],
  ])('is not changed by --apply when %s', async (_, roles, code, flags = []) => {
    const { repo, run } = await setUp(roles);
    const result = await run(['--apply', ...flags]);
    expect(result.code).toBe(code);
    expect(read(result.json().patch.file)).toContain('-const add');
    expect(read(repo.dir, 'sum.js')).toBe(SOURCE);
    const shown = await refute(['show', '-'], { input: result.stdout });
    expect(shown.stdout).toMatch(code === 1 ? /^CHECK FAILS/ : /^UNFINISHED(?!.*no findings)/);
  });

  test('is applied with its mode kept, after a check that leaves a read-only folder', async () => {
    const { repo, run, tmp } = await setUp();
    chmodSync(join(repo.dir, 'sum.js'), 0o600);
    const result = await run(['--apply', '--check', 'mkdir -p cache/a; touch cache/a/f; chmod -R a-w cache']);
    expect(result.code, result.stderr).toBe(0);
    expect(read(repo.dir, 'sum.js')).toContain('a + b');
    expect([statSync(join(repo.dir, 'sum.js')).mode & 0o777, readdirSync(tmp)]).toEqual([0o600, []]);
  });

  test('is not changed when the check outlasts --check-timeout', async () => {
    const { repo, run } = await setUp();
    const result = await run(['--apply', '--check', 'sleep 60', '--check-timeout', '0.2']);
    expect(result.json().checks[0].output).toContain('did not finish in 0.2 s');
    expect([result.code, read(repo.dir, 'sum.js')]).toEqual([1, SOURCE]);
  });

  test('is kept when it changed during the run', async () => {
    const { repo, run } = await setUp({ adversary: () => repo.write({ 'sum.js': 'mine\n' }) ?? found() });
    const result = await run(['--apply']);
    expect(result.code).toBe(2);
    expect(result.stderr).toContain('Nothing was applied');
    expect(read(repo.dir, 'sum.js')).toBe('mine\n');
  });

  test.each([
    ['a call', []],
    ['the check', ['--check', 'touch left; kill -INT $PPID; sleep 60']],
    ['a call, and again as it stops,', [], true],
  ])('Ctrl-C during %s saves the patch and removes the worktree', async (_, flags, isRepeated) => {
    const interrupt = () => void running.child.kill('SIGINT');
    const adversary = (_, response) => {
      if (isRepeated) response.on('close', interrupt);
      interrupt();
    };
    const { repo, run, tmp } = await setUp({ adversary });
    const file = join(scratchDir(), 'work.patch');
    const running = run(['--apply', '--patch', file, ...flags]);
    const result = await running;
    // A late second signal may find the process on its way out.
    expect(isRepeated ? [130, null] : [130]).toContain(result.code);
    expect(result.json().patch).toMatchObject({ file, text: read(file), files: [{ path: 'sum.js' }] });
    expect(read(repo.dir, 'sum.js')).toBe(SOURCE);
    expect(readdirSync(tmp)).toEqual([]);
  });
});

describe('where and how it starts', () => {
  test('from a subfolder of a repository with no commit', async () => {
    const repo = gitRepo({ 'lib/sum.js': SOURCE });
    rmSync(join(repo.dir, '.git'), { recursive: true });
    repo.git('init', '-q');
    const { run } = await setUp(
      { worker: () => edits([replace('a - b', 'a + b'), write('top.txt', 't')]) },
      repo,
    );
    const result = await run(['--apply', '--check', 'test -f sum.js'], { cwd: join(repo.dir, 'lib') });
    expect(result.code).toBe(0);
    expect([read(repo.dir, 'lib/sum.js'), read(repo.dir, 'top.txt')]).toEqual([
      SOURCE.replace('-', '+'),
      't',
    ]);
  });

  test.each([
    ['no task', () => [[], { task: ' ' }], 'What is the task?'],
    ['no repository', () => [[], { cwd: scratchDir() }], 'git init'],
    ['an unknown skill', () => [[], { task: '/nothing' }], 'no skill /nothing'],
    ['a missing context', () => [['--context', 'none.md']], 'does not exist'],
    ['an empty check', () => [['--check', '']], 'is empty'],
    ['a failing setup', () => [['--setup', 'echo no network >&2; exit 7']], 'Exit code 7. no network'],
  ])('with %s it exits 2 and asks no model', async (_, how, message) => {
    const { run, promptsOf } = await setUp();
    const { code, stderr } = await run(...how());
    expect({ code, calls: promptsOf('worker') }).toEqual({ code: 2, calls: [] });
    expect(stderr).toContain(message);
  });

  test('with no task at all, and no model, it asks for one', async () => {
    const { code, stdout, stderr } = await refute(['adversarialize']);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toContain('What is the task?');
  });

  test("a skill's commands run only when allowed, and its arguments stay text", async () => {
    const { repo, run, promptsOf } = await setUp();
    repo.write({ '.claude/skills/fix/SKILL.md': 'Fix: !`echo "got $ARGUMENTS"`' });
    const input = '/fix "; echo $((6*7)) "';
    expect((await run([], { task: '-', input })).stderr).toContain('--allow-commands');
    await run(['--allow-commands'], { task: '-', input });
    expect(promptsOf('worker')[0]).toContain('Fix: (not run');
    expect(promptsOf('worker')[1]).toContain('Fix: got "; echo $((6*7)) "');
  });

  test('a dry run asks no model and runs no command', async () => {
    const { run, promptsOf, home } = await setUp();
    const { estimate } = (await run(['--dry-run', '--setup', 'touch ~/ran'])).json();
    expect([estimate.calls, promptsOf('worker'), existsSync(join(home, 'ran'))]).toEqual([2, [], false]);
  });
});
