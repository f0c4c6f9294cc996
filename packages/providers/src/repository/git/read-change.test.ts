import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openCommit, readChange } from '@refute/providers';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';

const read = (spec, cwd, more = {}) => readChange(spec, { cwd, env: cleanEnv(), ...more });
const stats = ({ files }) => files.map(({ path, added, removed }) => `${path} +${added} -${removed}`);
const textOf = async ({ workspace }, path) => (await workspace.read(path)).text;
const found = async ({ workspace }, query) => (await workspace.search(query)).map(({ file }) => file);

const contentsOf = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [path.slice(dir.length + 1), readFileSync(path, 'latin1')]),
  );

async function written(change, side) {
  const dir = scratchDir();
  await change.writeFiles(side, dir);
  return contentsOf(dir);
}

/** `a.ts` has another text in each commit, in the index and on disk. */
function layeredRepo() {
  const repo = gitRepo({ 'src/a.ts': 'first\n' });
  repo.git('checkout', '-qb', 'topic');
  repo.commit({ 'src/a.ts': 'second\n' });
  repo.write({ 'src/a.ts': 'staged\n' });
  repo.git('add', '-A');
  repo.write({ 'src/a.ts': 'disk\n', 'new.ts': 'disk\n' });
  return repo;
}

describe('readChange', { timeout: 60_000 }, () => {
  it.each([
    [{ kind: 'branch' }, 'topic against main', 'first', 'disk'],
    [{ kind: 'base', base: 'HEAD' }, 'uncommitted changes', 'second', 'disk'],
    [{ kind: 'staged' }, 'staged changes', 'second', 'staged'],
    [{ kind: 'revision', revision: 'main..topic' }, 'main..topic', 'first', 'second'],
    [{ kind: 'revision', revision: 'main...' }, 'main...HEAD', 'first', 'second'],
    [{ kind: 'revision', revision: 'HEAD' }, /^commit \w{7}$/, 'first', 'second'],
  ])('reads %j, and leaves the git folder as it was', async (spec, title, before, after) => {
    const { dir } = layeredRepo();
    const gitFolder = contentsOf(join(dir, '.git'));
    const change = await read(spec, join(dir, 'src'));
    const untracked = after === 'disk' ? { 'new.ts': 'disk\n' } : {};
    expect(change.title).toMatch(title);
    expect(change.files.at(-1).hunks[0].body).toBe(`-${before}\n+${after}`);
    expect(await textOf(change, 'src/a.ts')).toBe(`${after}\n`);
    expect(await found(change, after)).toContain('src/a.ts');
    expect(await change.workspace.list('')).toEqual([...Object.keys(untracked), 'src/']);
    expect(await written(change, 'before')).toEqual({ 'src/a.ts': `${before}\n` });
    expect(await written(change, 'after')).toEqual({ 'src/a.ts': `${after}\n`, ...untracked });
    expect(contentsOf(join(dir, '.git'))).toEqual(gitFolder);
  });

  it('reads a root and a merge commit in a bare clone, and nothing later', async () => {
    const repo = gitRepo({ 'a.ts': 'a\n', '.env': 'K=1\n' });
    repo.git('checkout', '-qb', 'topic');
    symlinkSync('a.ts', join(repo.dir, 'link.ts'));
    symlinkSync('.env', join(repo.dir, 'to-env'));
    repo.commit();
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'later.ts': 'later\n' });
    const range = await read({ kind: 'revision', revision: 'main..topic' }, repo.dir);
    expect(stats(range)).toEqual(['link.ts +1 -0', 'to-env +1 -0']);
    repo.git('merge', '-q', '--no-edit', 'topic');
    const bare = scratchDir();
    repo.git('clone', '-q', '--bare', '.', bare);

    const root = await read({ kind: 'revision', revision: 'main~2' }, bare);
    expect(stats(root)).toContain('a.ts +1 -0');
    expect(await found(root, 'later')).toEqual([]);
    await expect(textOf(root, 'later.ts')).rejects.toThrow('does not exist');
    const merge = await read({ kind: 'revision', revision: 'main' }, bare);
    expect(stats(merge)).toEqual(stats(range));
    expect(await merge.workspace.read('link.ts')).toEqual({ path: 'a.ts', text: 'a\n' });
    await expect(textOf(merge, 'to-env')).rejects.toThrow('secrets');
    expect(await (await openCommit('main~1', { cwd: bare })).list('')).toEqual(['a.ts', 'later.ts']);
    expect(await openCommit('nowhere', { cwd: bare })).toBeUndefined();
  });

  it("prefers the default branch's upstream, and warns of a base that is behind it", async () => {
    const upstream = gitRepo({ 'a.ts': 'a\n' });
    const repo = gitRepo({});
    repo.git('remote', 'add', '-f', 'origin', upstream.dir);
    repo.git('checkout', '-q', '-B', 'main', 'origin/main');
    upstream.commit({ 'landed.ts': 'theirs\n' });
    repo.git('fetch', '-q');
    repo.git('checkout', '-qb', 'work', 'origin/main');
    repo.commit({ 'mine.ts': 'mine\n' });
    const bare = await read({ kind: 'branch' }, repo.dir);
    expect([stats(bare), bare.branch, bare.base]).toEqual([['mine.ts +1 -0'], 'work', 'origin/main']);
    const notices = [];
    await read({ kind: 'base', base: 'main' }, repo.dir, { onNotice: (notice) => notices.push(notice) });
    expect(notices).toEqual([expect.stringMatching(/^main is behind origin\/main.* 1 commit /)]);
  });

  it('works before the first commit', async () => {
    const dir = scratchDir({ 'a.ts': 'a\n', 'b.ts': 'b\n' });
    for (const args of [
      ['init', '-qb', 'main'],
      ['add', 'a.ts'],
    ])
      execFileSync('git', args, { cwd: dir, env: cleanEnv() });
    expect(stats(await read({ kind: 'staged' }, dir))).toEqual(['a.ts +1 -0']);
    for (const spec of [{ kind: 'branch' }, { kind: 'base', base: 'main' }])
      expect(stats(await read(spec, dir))).toEqual(['a.ts +1 -0', 'b.ts +1 -0']);
  });

  it('takes the index that a pre-commit hook is given', async () => {
    const { dir } = layeredRepo();
    copyFileSync(join(dir, '.git/index'), join(dir, '.git/next-index'));
    const env = cleanEnv({ GIT_INDEX_FILE: '.git/next-index' });
    execFileSync('git', ['add', '-u'], { cwd: dir, env });
    const change = await read({ kind: 'staged' }, dir, { env });
    expect([change.files[0].hunks[0].body, await textOf(change, 'src/a.ts')]).toEqual([
      '-second\n+disk',
      'disk\n',
    ]);
  });

  it('names the cure for what it cannot read', async () => {
    const { dir, git } = layeredRepo();
    await expect(read({ kind: 'staged' }, scratchDir())).rejects.toThrow('--staged needs a git repository');
    await expect(read({ kind: 'revision', revision: '--all..x' }, dir)).rejects.toThrow(
      '"--all" is not a branch',
    );
    const shallow = scratchDir();
    git('clone', '-q', '--depth=1', `file://${dir}`, shallow);
    await expect(read({ kind: 'revision', revision: 'HEAD' }, shallow)).rejects.toThrow('--deepen');
    git('branch', '-m', 'main', 'other');
    await expect(read({ kind: 'branch' }, dir)).rejects.toThrow('--base BRANCH');
  });
});

describe('a diff on a checkout', { timeout: 60_000 }, () => {
  const before = { 'a.ts': 'one\nguard\n', 'gone/b.ts': 'guard\n', 'old.ts': '1\n2\n3\n4\n5\n' };
  const after = { 'a.ts': 'one\n', 'fresh/c.ts': 'fresh', 'moved.ts': '1\n2\n3\n4\n5\n6\n' };

  it.each(['before', 'after', 'between'])('shows the code after it, from a checkout %s', async (side) => {
    const repo = gitRepo(before);
    repo.git('rm', '-rq', '.');
    repo.commit(after);
    const diff = repo.git('diff', 'HEAD~', 'HEAD');
    if (side === 'before') repo.git('checkout', '-q', 'HEAD~');
    if (side === 'between') repo.write({ 'a.ts': before['a.ts'] });
    const change = await read({ kind: 'diff', diff }, repo.dir);
    expect(await found(change, 'guard')).toEqual([]);
    expect(await found(change, 'fresh')).toEqual(['fresh/c.ts']);
    expect(await change.workspace.list('')).toEqual(['a.ts', 'fresh/', 'moved.ts']);
    await expect(textOf(change, 'gone/b.ts')).rejects.toThrow('does not exist');
    expect(await written(change, 'after')).toEqual(after);
    expect(await written(change, 'before')).toEqual(before);
  });

  it('refuses a file that fits neither side, and has no workspace for a foreign diff', async () => {
    const { dir } = gitRepo({ 'a.ts': 'other\nguard\n' });
    const diff = '--- a/a.ts\n+++ b/a.ts\n@@ -1,2 +1 @@\n one\n-guard\n';
    await expect(textOf(await read({ kind: 'diff', diff }, dir), 'a.ts')).rejects.toThrow('neither side');
    rmSync(join(dir, 'a.ts'));
    expect(
      (await read({ kind: 'diff', diff: diff.replaceAll('a.ts', 'z.ts') }, dir)).workspace,
    ).toBeUndefined();
    expect((await read({ kind: 'diff', diff }, scratchDir())).workspace).toBeUndefined();
  });

  it('gives the new text from either side of any edit', async () => {
    const fates = fc.array(fc.constantFrom('kept', 'kept', 'kept', 'kept', 'added', 'removed'), {
      maxLength: 25,
    });
    const edits = fc.sample(fates, 60);
    const side = (without) =>
      Object.fromEntries(
        edits.map((edit, n) => [
          `${n}.txt`,
          edit.map((fate, at) => (fate === without ? '' : `${at}\n`)).join(''),
        ]),
      );
    const repo = gitRepo(side('added'));
    repo.commit(side('removed'));
    for (const checkout of ['main', 'main~']) {
      repo.git('checkout', '-q', checkout);
      for (const context of ['-U0', '-U1', '-U3']) {
        const change = await read(
          { kind: 'diff', diff: repo.git('diff', context, 'main~', 'main') },
          repo.dir,
        );
        expect(await written(change, 'after'), `${checkout} ${context}`).toEqual(side('removed'));
      }
    }
  });
});
