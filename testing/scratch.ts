import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files, removed when the test ends. */
export function scratchDir(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'refute-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** An environment with nothing ambient in it but PATH. */
export function cleanEnv(extra = {}) {
  return { PATH: process.env.PATH, HOME: scratchDir(), LANG: 'C.UTF-8', ...extra };
}

/** A real git repository on `main`, with these files committed. */
export function gitRepo(files) {
  const dir = scratchDir();
  const env = cleanEnv({ GIT_CONFIG_NOSYSTEM: '1' });
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: dir, env, encoding: 'utf8', maxBuffer: 2 ** 27 });
  const write = (more) => writeFiles(dir, more);
  const commit = (more = {}) => {
    write(more);
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'change');
  };
  git('init', '-q', '-b', 'main');
  commit(files);
  return { dir, git, write, commit };
}
