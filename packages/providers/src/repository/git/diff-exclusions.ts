import { join } from 'node:path';
import type { DiffFile, OmittedFile } from '@refute/core';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { findCommit, unknownBase } from './diff-against-base.js';
import { findRoot, runGit, WHOLE_INDEX } from './run-git.js';

type Reason = OmittedFile['reason'];

export interface ExclusionOptions {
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
  { ignore = [], cwd, base }: ExclusionOptions = {},
): Promise<(path: string) => Reason | undefined> {
  const isIgnored = await matchGlobs(ignore);
  const marked = cwd ? await markedFiles(files, cwd, base) : undefined;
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

async function markedFiles(files: DiffFile[], cwd: string, base?: string): Promise<Map<string, Reason>> {
  const marked = new Map<string, Reason>();
  // A diff can be reviewed where there is no repository, or no git.
  const root = await findRoot({ cwd }).catch(() => undefined);
  if (!root) return marked;
  const commit = await findCommit(base ?? 'HEAD', { cwd: root });
  if (!commit && base) throw unknownBase(base);
  if (!commit) return marked;

  const paths = files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]));
  // HEAD may already hold the change, so an attributes file that the change touches cannot be trusted.
  const distrusted = base
    ? []
    : paths.flatMap((path) => /^(.*\/)?\.gitattributes$/is.exec(path)?.map((part) => part ?? '')[1] ?? []);
  const asked = paths.filter(
    (path) => isInside(path) && !distrusted.some((folder) => path.startsWith(folder)),
  );
  const reasons = await readAttributes(asked, commit, root);
  for (const { path, oldPath = path } of files) {
    // Moving source under a marked path must not take it out of review.
    const reason = reasons.has(oldPath) && reasons.get(path);
    if (reason) marked.set(path, reason);
  }
  return marked;
}

/** Git refuses to look up any other path. */
function isInside(path: string): boolean {
  return !/^$|^[\\/]|^[a-z]:|\0|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(path);
}

/** `check-attr --source` needs git 2.40; an index that holds the commit does the same. */
function readAttributes(paths: string[], commit: string, cwd: string): Promise<Map<string, Reason>> {
  return withScratchDir(async (scratch) => {
    const git = { cwd, env: { GIT_INDEX_FILE: join(scratch, 'index'), GIT_ATTR_NOSYSTEM: '1' } };
    await runGit([...WHOLE_INDEX, 'read-tree', commit], git);
    const check = ['check-attr', '--cached', '--stdin', '-z', 'linguist-vendored', 'linguist-generated'];
    const answer = await runGit(['-c', 'core.attributesFile=', ...check], {
      ...git,
      input: paths.join('\0'),
    });
    const fields = answer.split('\0');
    const reasons = new Map<string, Reason>();
    for (let at = 0; at + 2 < fields.length; at += 3) {
      const [path = '', attribute, value] = fields.slice(at, at + 3);
      if (value === 'set' || value === 'true')
        reasons.set(path, attribute === 'linguist-vendored' ? 'vendored' : 'generated');
    }
    return reasons;
  });
}
