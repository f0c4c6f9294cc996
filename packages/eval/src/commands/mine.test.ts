import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { historyRepo, source } from '#testing/history.js';
import { modelServer } from '#testing/model-server.js';
import { refuteEval } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';
import { isChore, isFix } from '../mine/commit-kinds.js';

const itemsOf = ({ stdout }) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function shop() {
  const repo = historyRepo({ 'README.md': 'A shop.\n' });
  const { commit, git } = repo;
  git('remote', 'add', 'origin', 'https://user:secret@example.com/acme/shop.git');
  const flawed = commit('Add prices', { 'src/price.js': source('price', 12, { 5: 'const tax = 19;' }) });
  const quiet = commit('Add stock', { 'src/stock.js': source('stock', 10) });
  commit('Add a catalogue', { 'src/catalogue.js': source('entry', 300) });
  commit('Add carts', { 'src/cart.js': source('cart', 12), 'src/cart.test.js': source('check', 3) });
  rmSync(join(repo.dir, 'src/price.js'));
  const moved = (line) => ({ 'src/prïce list.js': `// Prices.\n${source('price', 12, { 5: line })}` });
  commit('Move prices', moved('const tax = 19;'));
  const fix = commit('fix: tax is a share', moved('const tax = 0.19;'));
  commit('Fix the cart', { 'src/cart.test.js': source('check', 3, { 2: 'mended();' }) });
  commit('Fix a typo', { 'src/cart.js': source('cart', 12, { 2: 'spelled();' }) });
  commit('Revert "fix carts"', { 'src/cart.js': source('cart', 12, { 2: 'spelled();', 9: 'undone();' }) });
  return { ...repo, flawed, quiet, fix };
}

it('blames a fix back through a move, and adds a quiet commit of like size, in a clone with no work tree', async () => {
  const { dir, git, flawed, quiet, fix } = shop();
  const bare = join(scratchDir(), 'acme/shop');
  git('clone', '-q', '--bare', dir, bare);
  for (const [cwd, ...args] of [[join(dir, 'src')], [scratchDir(), bare]]) {
    expect(itemsOf(await refuteEval(['mine', ...args], { cwd }))).toEqual([
      { repo: 'acme/shop', commit: flawed, label: 'flawed', fix, file: 'src/price.js', lines: [5] },
      { repo: 'acme/shop', commit: quiet, label: 'sound' },
    ]);
  }
});

it('takes no fix of two commits, and no control that a fix added to', async () => {
  const { dir, commit } = historyRepo({ 'README.md': '' });
  commit('Add a', { 'a.js': source('a', 9) });
  commit('Add b', { 'b.js': source('b', 9) });
  commit('Add c', { 'c.js': source('c', 9) });
  const flawed = commit('Add d', { 'd.js': source('d', 9) });
  commit('Fix both', { 'a.js': source('a', 9, { 1: 'x();' }), 'b.js': source('b', 9, { 1: 'y();' }) });
  commit('Fix c', { 'c.js': `guard();\n${source('c', 9)}` });
  commit('Fix d', { 'd.js': source('d', 9, { 1: 'z();' }) });
  commit('Fix d again', { 'd.js': source('d', 9, { 1: 'z();', 7: 'w();' }) });
  expect(itemsOf(await refuteEval(['mine'], { cwd: dir }))).toMatchObject([{ commit: flawed, lines: [7] }]);
});

it('lets a named model word the bug, or drop the pair', async () => {
  const { dir } = shop();
  let isBug = true;
  const server = await modelServer(() => ({ explanation: 'Why.', isBug, bug: 'Tax is 100 times too high.' }));
  const mine = (...flags) => refuteEval(['mine', ...flags], { cwd: dir, env: server.env });
  await mine();
  expect(server.calls).toEqual([]);

  const labelled = await mine('-m', 'reader');
  expect(itemsOf(labelled)[0]).toMatchObject({ bug: 'Tax is 100 times too high.', labelledBy: 'reader' });
  expect(labelled.stderr).toContain('model-labelled');
  expect(server.calls[0].prompt).toMatch(/\+const tax = 19;.*\+const tax = 0\.19;/s);
  isBug = false;
  expect((await mine('-m', 'reader')).stderr).toContain('took 0 of 1 pair for bugs');
});

it('keeps to its bounds, and leaves the output file alone when it finds nothing', async () => {
  const { dir, write } = shop();
  write({ 'items.jsonl': 'earlier' });
  for (const bound of [
    '--max-lines=11',
    '--min-lines=13',
    '--max-fix-lines=1',
    '--until=2001-01-01',
    '--since=2090-01-01',
  ]) {
    const { stderr } = await refuteEval(['mine', bound, '-o', 'items.jsonl'], { cwd: dir });
    expect(stderr).toContain('No regression was found');
  }
  expect(readFileSync(join(dir, 'items.jsonl'), 'utf8')).toBe('earlier');
});

it('refuses a shallow clone, a plain folder and a bad date', async () => {
  const { dir, git } = shop();
  const cwd = scratchDir();
  git('clone', '-q', '--depth=2', `file://${dir}`, join(cwd, 'shallow'));
  for (const [args, message] of [
    [['shallow'], 'git fetch --unshallow'],
    [['.'], 'not in a git repository'],
    [[dir, '--since', '2025-02-30'], 'Give a date'],
  ]) {
    expect(await refuteEval(['mine', ...args, '-o', 'items.jsonl'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(existsSync(join(cwd, 'items.jsonl'))).toBe(false);
});

it.each([
  ['server: fix a crash on empty input', true, false],
  ['fix(parser): keep CRLF', true, false],
  ['Add a prefix to fixtures', false, false],
  ['fix(ci): pin node', false, true],
  ['docs: fix the example', false, true],
  ['Fixed the failing tests', false, true],
  ['chore(deps): bump zod', false, true],
])('reads the subject %j', (subject, ...kinds) => {
  expect([isFix(subject), isChore(subject)]).toEqual(kinds);
});

it('labels mined items later, and keeps the others as they are', async () => {
  const { dir, flawed, quiet } = shop();
  const server = await modelServer(() => ({ explanation: 'Why.', isBug: true, bug: 'Tax is too high.' }));
  const cli = (...args) => refuteEval(args, { cwd: dir, env: server.env });
  await cli('mine', '-o', 'items.jsonl');
  expect((await cli('label', 'items.jsonl', '-o', 'items.jsonl')).code).toBe(0);
  expect(itemsOf({ stdout: readFileSync(join(dir, 'items.jsonl'), 'utf8') })).toMatchObject([
    { commit: flawed, lines: [5], bug: 'Tax is too high.', labelledBy: 'scripted' },
    { commit: quiet, label: 'sound' },
  ]);
  expect((await cli('label', 'items.jsonl')).stderr).toContain('nothing to label');
  expect(server.calls).toHaveLength(1);
});
