import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { refusal } from './locate.js';
import { type GitOptions, gitFailure, tryGit } from './run-git.js';

export interface RepositoryOptions {
  /** Any folder of the repository. */
  cwd: string;
  /** The environment that git runs in. By default, this process's. */
  env?: Environment;
  signal?: AbortSignal;
}

export interface Repository {
  /** The top of the working tree, with links resolved. A bare clone has none. */
  root: string | undefined;
  gitDir: string;
  /** The folder that it was opened from. */
  start: string;
  /** Runs git at its top. */
  git: GitOptions;
}

/** The repository that holds a folder, if one does. */
export async function findRepository({
  cwd,
  env,
  signal,
}: RepositoryOptions): Promise<Repository | undefined> {
  const found = await stat(cwd).catch(() => undefined);
  if (!found?.isDirectory()) throw refusal(cwd, 'is not a folder');
  const start = await realpath(cwd);
  // Outside any repository, git need not even be installed.
  if (!mayBeInRepository(start)) return undefined;

  const git = { cwd: start, baseEnv: env, signal };
  const args = ['rev-parse', '--absolute-git-dir', '--show-toplevel'];
  const result = await tryGit(args, git);
  if (result.stderr.includes('not a git repository')) return undefined;
  const isBare = result.stderr.includes('must be run in a work tree');
  if (result.code !== 0 && !isBare) throw gitFailure(args, result);
  const [gitDir = '', top = ''] = result.stdout.toString().split('\n');
  const root = isBare ? undefined : await realpath(top);
  return { root, gitDir, start, git: { ...git, cwd: root ?? gitDir } };
}

/** The repository of a submodule, if it has been fetched. */
export async function findSubmodule(
  { root, git }: Repository,
  path: string,
): Promise<Repository | undefined> {
  const cwd = root && join(root, path);
  if (!cwd || !existsSync(join(cwd, '.git'))) return undefined;
  const found = await findRepository({ cwd, env: git.baseEnv, signal: git.signal });
  // A link in its place, or its own settings, could lead anywhere.
  return found?.root === cwd ? found : undefined;
}

function mayBeInRepository(dir: string): boolean {
  const has = (name: string): boolean => existsSync(join(dir, name));
  if (has('.git') || (has('HEAD') && has('objects'))) return true;
  return dirname(dir) !== dir && mayBeInRepository(dirname(dir));
}
