import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseDiff } from '@refute/core';
import { describe, expect, it } from 'vitest';
import { gitRepo, scratchDir } from '#testing/scratch.js';
import { diffAgainstBase } from '../../index.js';

const changes = async (ref, cwd) =>
  parseDiff(await diffAgainstBase(ref, { cwd })).map(
    ({ path, added, removed, hidden }) => `${path} ${hidden ?? `+${added} -${removed}`}`,
  );

describe('diffAgainstBase', { timeout: 60_000 }, () => {
  it('shows commits, edits and untracked files since the merge base, and leaves the index alone', async () => {
    const { dir, git, write, commit } = gitRepo({ 'src/a.ts': 'a\n', gone: 'g\n', '.gitignore': '*.log\n' });
    git('branch', 'topic');
    commit({ 'later.ts': 'on main\n' });
    git('checkout', '-q', 'topic');
    commit({ 'b.ts': 'b\n' });
    write({
      'src/a.ts': 'edited\n',
      ':café *.ts': 'new\n',
      'x.log': 'x',
      '.env.local': 'K=1',
      'src/id_rsa': 'k',
    });
    write({ deploy: '-----BEGIN OPENSSH PRIVATE KEY-----\n' });
    rmSync(join(dir, 'gone'));
    git('init', '-q', 'nested');
    const index = readFileSync(join(dir, '.git/index'));
    expect(await changes('main', join(dir, 'src'))).toEqual([
      ':café *.ts +1 -0',
      'b.ts +1 -0',
      'gone +0 -1',
      'src/a.ts +1 -1',
    ]);
    expect(readFileSync(join(dir, '.git/index'))).toEqual(index);
  });

  it('is empty when files were only touched', async () => {
    const { dir, write } = gitRepo({ a: 'a\n' });
    write({ a: 'a\n' });
    expect(await diffAgainstBase('main', { cwd: dir })).toBe('');
  });

  it('is the same under any settings, and runs no diff driver', async () => {
    const { dir, git, write } = gitRepo({ 'd/a': '1\n2\n3\n', b: 'b\n', '.gitattributes': '* diff=mine\n' });
    write({ 'd/a': '1\nx\n3\n', b: 'c\n' });
    const plain = await diffAgainstBase('HEAD', { cwd: dir });
    const ran = join(scratchDir(), 'ran');
    for (const key of ['diff.external', 'diff.mine.command', 'diff.mine.textconv'])
      git('config', key, `touch ${ran}`);
    for (const key of ['diff.noprefix', 'diff.relative', 'core.splitIndex']) git('config', key, 'true');
    git('config', 'color.ui', 'always');
    git('config', 'diff.context', '0');
    expect(await diffAgainstBase('HEAD', { cwd: join(dir, 'd') })).toBe(plain);
    expect(existsSync(ran)).toBe(false);
  });

  it('shows source that the change calls binary', async () => {
    const { dir, write } = gitRepo({ 'a.ts': 'a\n', 'p.png': '\0a' });
    write({ '.gitattributes': '*.ts -diff\n', 'a.ts': 'b\n', 'p.png': '\0b' });
    expect(await changes('main', dir)).toEqual(['.gitattributes +1 -0', 'p.png binary', 'a.ts +1 -1']);
  });

  it('takes a change of several megabytes', async () => {
    const { dir, write } = gitRepo({});
    write({ big: 'a line of text\n'.repeat(200_000) });
    expect(await changes('main', dir)).toEqual(['big +200000 -0']);
  });

  it('says why there is no base', async () => {
    const { dir, git, commit } = gitRepo({});
    await expect(changes('main', scratchDir())).rejects.toThrow(/needs a git repository/);
    await expect(changes('--output=x', dir)).rejects.toThrow(/"--output=x" is not a branch/);
    git('checkout', '-q', '--orphan', 'alone');
    commit({ a: 'a' });
    await expect(changes('main', dir)).rejects.toThrow(/shares no history/);
  });
});
