import { dirname, resolve } from 'node:path';
import { RefuteError } from '@refute/core';
import type { GitChangeSpec } from './change.js';
import { type Comparison, compare, type Tip } from './compare.js';
import type { Repository } from './find-repository.js';
import {
  currentBranch,
  defaultBase,
  emptyTree,
  findCommit,
  firstParent,
  mergeBase,
  requireCommit,
  unknownBase,
  warnOfStaleBase,
} from './revisions.js';

export interface ResolvedChange extends Comparison {
  title: string;
  /** The commit whose `.gitattributes` count. None before the first commit. */
  trusted?: string;
  branch?: string;
  base?: string;
}

/** Finds the two sides that a name stands for, and compares them. */
export function resolveChange(
  spec: GitChangeSpec,
  repository: Repository | undefined,
  onNotice?: (message: string) => void,
): Promise<ResolvedChange> {
  if (repository && spec.kind === 'revision') return resolveRevision(spec.revision, repository);
  if (!repository?.root) throw needsRepository(spec);
  if (spec.kind === 'staged') return resolveStaged(repository);
  return resolveBranch(spec.kind === 'base' ? spec.base : undefined, repository, onNotice);
}

function needsRepository({ kind }: GitChangeSpec): RefuteError {
  return new RefuteError('input', (name) => {
    const subject = kind === 'base' || kind === 'staged' ? name(kind) : 'This review';
    return `${subject} needs a git repository. Run it inside one, or give a diff with ${name('pr')}.`;
  });
}

/** With no `start`, all that `tip` holds is new. */
async function since(
  start: string | undefined,
  tip: Tip,
  repository: Repository,
): Promise<Omit<ResolvedChange, 'title'>> {
  return { ...(await compare(repository, start ?? (await emptyTree(repository.git)), tip)), trusted: start };
}

async function resolveBranch(
  named: string | undefined,
  repository: Repository,
  onNotice?: (message: string) => void,
): Promise<ResolvedChange> {
  const { git } = repository;
  const [branch, head] = await Promise.all([currentBranch(git), findCommit('HEAD', git)]);
  if (!head) {
    if (named !== undefined && named !== 'HEAD' && named !== branch) {
      throw new RefuteError(
        'input',
        `There is no commit yet to compare with "${named}". Use HEAD as the base.`,
        {
          setting: 'base',
        },
      );
    }
    const title = 'all files, before the first commit';
    return { ...(await since(undefined, 'disk', repository)), title, branch, base: named ?? branch };
  }
  const base = named ?? (await defaultBase(git));
  const trusted = await findCommit(base, git);
  if (!trusted) throw unknownBase(base);
  const start = await mergeBase(base, 'HEAD', git);
  const warning = named !== undefined && named !== branch && (await warnOfStaleBase(named, start, git));
  if (warning) onNotice?.(warning);
  const title =
    base === branch || base === 'HEAD' ? 'uncommitted changes' : `${branch ?? 'HEAD'} against ${base}`;
  return { ...(await since(start, 'disk', repository)), trusted, title, branch, base };
}

async function resolveStaged(user: Repository): Promise<ResolvedChange> {
  // `git commit -a` and `git commit FILE` give their hook the index to be committed, in the git folder.
  const index = resolve(user.git.cwd, (user.git.baseEnv ?? process.env).GIT_INDEX_FILE ?? '');
  const git =
    dirname(index) === resolve(user.gitDir) ? { ...user.git, env: { GIT_INDEX_FILE: index } } : user.git;
  const [branch, head] = await Promise.all([currentBranch(git), findCommit('HEAD', git)]);
  return { ...(await since(head, 'index', { ...user, git })), title: 'staged changes', branch };
}

async function resolveRevision(revision: string, repository: Repository): Promise<ResolvedChange> {
  const { git } = repository;
  const [, left, dots, right] = /^(.*?)(\.\.\.?)(.*)$/s.exec(revision) ?? [];
  if (!dots) {
    const commit = await requireCommit(revision, git);
    const title = `commit ${commit.slice(0, 7)}`;
    return { ...(await since(await firstParent(commit, git), { commit }, repository)), title };
  }
  const [from, to] = [left || 'HEAD', right || 'HEAD'];
  const trusted = await requireCommit(from, git);
  const commit = await requireCommit(to, git);
  // A range is the commits that B has and A lacks, so what A has gained since is never shown as deleted.
  const start = await mergeBase(from, to, git);
  const title = `${from}${dots}${to}`.replace(/\b([0-9a-f]{7})[0-9a-f]{33,57}\b/g, '$1');
  return { ...(await since(start, { commit }, repository)), trusted, title };
}
