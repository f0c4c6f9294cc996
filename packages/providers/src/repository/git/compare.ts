import type { DiffFile } from '@refute/core';
import { diskTree } from './disk-tree.js';
import type { FileTree } from './file-tree.js';
import { findSubmodule, type Repository } from './find-repository.js';
import { diffStored, diffWorkingTree } from './git-diff.js';
import { listSubmodules } from './list-entries.js';
import { revealText, type Sides } from './reveal-text.js';
import { findCommit } from './revisions.js';
import { storedTree } from './stored-tree.js';

/** Where the code after a change is. */
export type Tip = 'disk' | 'index' | { commit: string };

export interface Comparison extends Sides {
  files: DiffFile[];
}

export function once(open: () => Promise<FileTree>): () => Promise<FileTree> {
  let opened: Promise<FileTree> | undefined;
  return () => (opened ??= open());
}

/** What changed from the commit `base` to `tip`, inside fetched submodules too. */
export async function compare(repository: Repository, base: string, tip: Tip): Promise<Comparison> {
  const commit = typeof tip === 'string' ? undefined : tip.commit;
  const sides = {
    before: once(() => storedTree(repository, base)),
    after: once(() => (tip === 'disk' ? diskTree(repository) : storedTree(repository, commit))),
  };
  const shown = await (tip === 'disk'
    ? diffWorkingTree(repository, base)
    : diffStored(repository, base, commit));
  const files = await revealText(shown, sides, repository.git);
  return { ...sides, files: await enterSubmodules(files, repository, base, tip) };
}

/** Puts what changed inside a submodule in the place of its two commit ids, where both are at hand. */
async function enterSubmodules(
  files: DiffFile[],
  repository: Repository,
  base: string,
  tip: Tip,
): Promise<DiffFile[]> {
  const moves = new Map(
    files.flatMap((file) => {
      const commit = /^\+Subproject commit (\w+)$/m.exec(file.hunks[0]?.body ?? '')?.[1];
      return commit ? [[file.path, commit] as const] : [];
    }),
  );
  // An edit on disk moves no commit, so there each submodule must be asked.
  if (tip !== 'disk' && moves.size === 0) return files;
  let result = files;
  for (const [path, id] of await listSubmodules(base, repository.git)) {
    const submodule = await findSubmodule(repository, path);
    if (!submodule || !(await findCommit(id, submodule.git))) continue;
    const moved = moves.get(path);
    const commit = moved && (await findCommit(moved, submodule.git));
    const innerTip = tip === 'disk' ? tip : commit && { commit };
    if (!innerTip) continue;
    const inner = (await compare(submodule, id, innerTip)).files.map((file) => ({
      ...file,
      path: `${path}/${file.path}`,
      ...(file.oldPath && { oldPath: `${path}/${file.oldPath}` }),
    }));
    result = [...result.filter((file) => file.path !== path || !moved), ...inner];
  }
  return result;
}
