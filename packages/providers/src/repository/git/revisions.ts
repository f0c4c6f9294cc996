import { count, oneLine, RefuteError } from '@refute/core';
import { askGit, type GitOptions, runGit } from './run-git.js';

const USUAL_BRANCHES = ['main', 'master', 'trunk', 'develop'];

/** The commit that a name stands for, if any. */
export function findCommit(ref: string, git: GitOptions): Promise<string | undefined> {
  return askGit(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], git);
}

export async function requireCommit(ref: string, git: GitOptions): Promise<string> {
  const commit = await findCommit(ref, git);
  if (commit) return commit;
  throw new RefuteError(
    'input',
    `"${oneLine(ref, 200)}" is not a branch, tag or commit here. Check its name, or fetch it.`,
  );
}

export function unknownBase(ref: string): RefuteError {
  const message = `The base "${ref}" is not a branch, tag or commit here. Check its name, or fetch it.`;
  return new RefuteError('input', message, { setting: 'base' });
}

/** What a first commit is compared with. Its id depends on the repository's hash function. */
export async function emptyTree(git: GitOptions): Promise<string> {
  return (await runGit(['hash-object', '-t', 'tree', '--stdin'], git)).trim();
}

/** Undefined when HEAD is detached. */
export async function currentBranch(git: GitOptions): Promise<string | undefined> {
  return (await askGit(['symbolic-ref', '--quiet', 'HEAD'], git))?.replace('refs/heads/', '');
}

/** The commit at which `ref` and `tip` parted. Both must exist. */
export async function mergeBase(ref: string, tip: string, git: GitOptions): Promise<string> {
  const commit = await askGit(['merge-base', '--end-of-options', ref, tip], git);
  if (commit) return commit;
  throw new RefuteError(
    'input',
    `${tip} shares no history with "${ref}". In a shallow clone, run git fetch --unshallow.`,
  );
}

/** A commit's first parent; undefined for a root commit. */
export async function firstParent(commit: string, git: GitOptions): Promise<string | undefined> {
  // At the edge of a shallow clone, only the commit's own text tells that it is no root.
  const parent = /^tree \w+\nparent (\w+)/.exec(await runGit(['cat-file', 'commit', commit], git))?.[1];
  if (!parent || (await findCommit(parent, git))) return parent;
  throw new RefuteError(
    'input',
    `This clone lacks the parent of ${commit.slice(0, 7)}. Run git fetch --deepen 1.`,
  );
}

/** The default branch's upstream, or that branch itself when it has none. */
export async function defaultBase(git: GitOptions): Promise<string> {
  const [remoteHead, configured] = await Promise.all([
    askGit(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'], git),
    askGit(['config', 'init.defaultBranch'], git),
  ]);
  const names = [remoteHead?.replace('refs/remotes/origin/', ''), configured, ...USUAL_BRANCHES];
  for (const name of new Set(names)) {
    if (!name) continue;
    if (await findCommit(`refs/heads/${name}`, git)) return (await upstreamOf(name, git)) ?? name;
    if (await findCommit(`refs/remotes/origin/${name}`, git)) return `origin/${name}`;
  }
  throw new RefuteError(
    'input',
    (name) => `Cannot tell which branch is the default. Name it with ${name('base', 'BRANCH')}.`,
    { setting: 'base' },
  );
}

/** A warning, when the change since `start` takes in commits that have already landed on `ref`'s upstream. */
export async function warnOfStaleBase(
  ref: string,
  start: string,
  git: GitOptions,
): Promise<string | undefined> {
  const upstream = ref === 'HEAD' ? undefined : await upstreamOf(ref, git);
  const parted = upstream && (await askGit(['merge-base', upstream, 'HEAD'], git));
  const landed = parted ? Number(await askGit(['rev-list', '--count', `${start}..${parted}`], git)) : 0;
  if (!landed) return undefined;
  return `${ref} is behind ${upstream}, so the change takes in ${count(landed, 'commit')} that already landed. Use ${upstream} as the base, or update ${ref}.`;
}

function upstreamOf(branch: string, git: GitOptions): Promise<string | undefined> {
  return askGit(
    ['rev-parse', '--verify', '--quiet', '--abbrev-ref', '--end-of-options', `${branch}@{upstream}`],
    git,
  );
}
