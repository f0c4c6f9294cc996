import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { gitRepo, scratchDir } from '#testing/scratch.js';
import { runGit } from './run-git.js';

it('reports a failure in the words of git', async () => {
  const { dir } = gitRepo({});
  await expect(runGit(['show', 'no-such-ref'], { cwd: dir })).rejects.toMatchObject({
    code: 'input',
    message: expect.stringMatching(/^git show failed: .*no-such-ref/),
  });
});

it('returns a 2 MB diff whole', async () => {
  const repo = gitRepo({ 'a.txt': '' });
  repo.write({ 'a.txt': `${'0123456789\n'.repeat(200_000)}end\n` });
  expect((await runGit(['diff'], { cwd: repo.dir })).slice(-5)).toBe('+end\n');
});

it('works on its folder when run from a hook of another repository', async () => {
  const [here, other] = [gitRepo({ 'here.txt': '' }), gitRepo({ 'other.txt': '' })];
  vi.stubEnv('GIT_DIR', join(other.dir, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', join(other.dir, '.git/index'));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await runGit(['ls-files'], { cwd: here.dir })).toBe('here.txt\n');
});

it('runs no program that the repository configures', async () => {
  const marks = scratchDir();
  const mark = (name) => `touch ${join(marks, name)}; cat`;
  const repo = gitRepo({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=x=y diff=x' });
  repo.write({ 'a.txt': 'two\n', '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${marks}/hook` });
  chmodSync(join(repo.dir, '.git/hooks/post-checkout'), 0o755);
  repo.git('config', 'core.fsmonitor', `touch ${marks}/fsmonitor; false`);
  repo.git('config', 'filter.x=y.clean', mark('clean'));
  repo.git('config', 'filter.x=y.smudge', mark('smudge'));
  repo.git('config', 'filter.x=y.required', 'true');
  repo.git('config', 'diff.x.textconv', mark('textconv'));
  const commands = () => [['diff'], ['worktree', 'add', '-q', '--detach', scratchDir()]];

  for (const args of commands()) await runGit(args, { cwd: repo.dir });
  expect(readdirSync(marks)).toEqual([]);

  for (const args of commands()) repo.git(...args);
  expect(readdirSync(marks).sort()).toEqual(['clean', 'fsmonitor', 'hook', 'smudge', 'textconv']);
});
