import { join } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import type { CommitItem } from '../items/commit-items.js';
import { Clone } from './clone.js';

async function openClone(repo: string, repos: string | undefined): Promise<Clone> {
  const dir = repos === undefined ? '.' : join(repos, repo);
  const clone = await Clone.open(dir);
  if (clone) return clone;
  throw new RefuteError(
    'input',
    repos === undefined
      ? 'This is no git repository. Run in the one that the items are from, or give --repos DIR.'
      : `${dir} is no git repository. Clone ${oneLine(repo)} there, or link to a clone.`,
  );
}

async function requireCommit(
  clone: Clone,
  { id, commit }: CommitItem,
  repos: string | undefined,
): Promise<void> {
  const stored = await clone.tryGit(['cat-file', 'commit', commit]);
  const parent = /^tree \w+\nparent (\w+)/.exec(stored ?? '')?.[1];
  // At the edge of a shallow clone, a commit would seem to add every file.
  const hasParent = !parent || (await clone.tryGit(['rev-parse', '--verify', `${commit}^`])) !== undefined;
  if (stored !== undefined && hasParent) return;
  await clone.requireWholeHistory();
  const cure =
    repos === undefined ? 'Fetch it, or give --repos DIR with each clone at owner/name.' : 'Fetch it.';
  throw new RefuteError(
    'input',
    `${clone.dir} lacks the commit ${commit} of the item "${oneLine(id, 80)}". ${cure}`,
  );
}

/** Each repository's clone, by name: under `repos`, or else the current one. Every commit is checked to be there. */
export async function findClones(
  items: readonly CommitItem[],
  repos: string | undefined,
): Promise<Map<string, Clone>> {
  const clones = new Map<string, Clone>();
  for (const item of items) {
    const clone = clones.get(item.repo) ?? (await openClone(item.repo, repos));
    clones.set(item.repo, clone);
    await requireCommit(clone, item, repos);
  }
  return clones;
}
