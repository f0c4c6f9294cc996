import { join } from 'node:path';
import type { DiffFile, OmittedFile } from '@refute/core';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { findRepository, type RepositoryOptions } from './find-repository.js';
import { readAttributes } from './read-attributes.js';
import { findCommit, unknownBase } from './revisions.js';
import { type GitOptions, runGit, WHOLE_INDEX } from './run-git.js';

type Reason = OmittedFile['reason'];

export interface ExclusionOptions extends Omit<RepositoryOptions, 'cwd'> {
  /** Globs as in `.gitignore`, with braces too. */
  ignore?: string[];
  /** A folder of the repository whose `.gitattributes` count. Without one, only globs do. */
  cwd?: string;
  /** The commit that they are read from. Default HEAD. */
  base?: string;
}

/** The `exclude` option of `planDiff`: what the user's globs and the base's `.gitattributes` leave out. */
export async function diffExclusions(
  files: DiffFile[],
  { ignore = [], cwd, base, env, signal }: ExclusionOptions = {},
): Promise<(path: string) => Reason | undefined> {
  const isIgnored = await matchGlobs(ignore);
  // A diff can be reviewed where there is no repository, or no git.
  const repository = cwd ? await findRepository({ cwd, env, signal }).catch(() => undefined) : undefined;
  const marked = repository && (await markedFiles(files, repository.git, base));
  return (path) => (isIgnored(path) ? 'ignored' : marked?.get(path));
}

async function matchGlobs(globs: string[]): Promise<(path: string) => boolean> {
  if (!globs.length) return () => false;
  const { default: picomatch } = await import('picomatch');
  const rules = globs.flatMap((written) => {
    const glob = written.replace(/^!|\/$/g, '');
    const rooted = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return glob && rooted
      ? { keep: written.startsWith('!'), matches: picomatch([rooted, `${rooted}/**`], { dot: true }) }
      : [];
  });
  return (path) => rules.findLast((rule) => rule.matches(path))?.keep === false;
}

async function markedFiles(files: DiffFile[], git: GitOptions, base?: string): Promise<Map<string, Reason>> {
  const marked = new Map<string, Reason>();
  const commit = await findCommit(base ?? 'HEAD', git);
  if (!commit && base) throw unknownBase(base);
  if (!commit) return marked;

  const paths = files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]));
  // HEAD may already hold the change, so an attributes file that the change touches cannot be trusted.
  const distrusted = base
    ? []
    : paths.flatMap((path) => /^(.*\/)?\.gitattributes$/is.exec(path)?.map((part) => part ?? '')[1] ?? []);
  const asked = paths.filter((path) => !distrusted.some((folder) => path.startsWith(folder)));
  const reasons = await readReasons(asked, commit, git);
  for (const { path, oldPath = path } of files) {
    // Moving source under a marked path must not take it out of review.
    const reason = reasons.has(oldPath) && reasons.get(path);
    if (reason) marked.set(path, reason);
  }
  return marked;
}

/** `check-attr --source` needs git 2.40; an index that holds the commit's attributes files does the same. */
function readReasons(paths: string[], commit: string, user: GitOptions): Promise<Map<string, Reason>> {
  return withScratchDir(async (scratch) => {
    const git = { ...user, env: { GIT_INDEX_FILE: join(scratch, 'index'), GIT_ATTR_NOSYSTEM: '1' } };
    const listed = await runGit(['ls-tree', '-r', '-z', '--full-tree', commit], git);
    const entries = listed.split('\0').filter((entry) => entry.endsWith('.gitattributes'));
    const input = entries.map((entry) => `${entry}\0`).join('');
    if (input) await runGit([...WHOLE_INDEX, 'update-index', '-z', '--index-info'], { ...git, input });
    const check = ['check-attr', '--cached', 'linguist-vendored', 'linguist-generated'];
    const reasons = new Map<string, Reason>();
    for (const { path, name, value } of await readAttributes(
      ['-c', 'core.attributesFile=', ...check],
      paths,
      git,
    )) {
      if (value === 'set' || value === 'true')
        reasons.set(path, name === 'linguist-vendored' ? 'vendored' : 'generated');
    }
    return reasons;
  });
}
