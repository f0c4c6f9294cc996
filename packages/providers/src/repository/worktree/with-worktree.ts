import { mkdir, realpath } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { type CommandResult, RefuteError, type Worktree } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { openWorkspace } from '../git/git-workspace.js';
import { copyRepository } from './copy-repository.js';
import { ScratchWorktree } from './scratch-worktree.js';
import { SnapshotStore } from './snapshot-store.js';

export interface WorktreeOptions {
  /** Any folder of the user's repository. */
  cwd: string;
  /** For commands, which get it without its keys. */
  env: Environment;
  /** Where the patch goes. Default: a new file in refute's cache folder. */
  patchFile?: string;
  /** The time limit on each command but the set-up. Default: 30 minutes. */
  checkTimeoutMs?: number;
}

export interface WorktreeOnDisk extends Worktree {
  /** Where the copy is. */
  readonly dir: string;
  /** `env` adds variables for this command. */
  run(
    command: string,
    options: Parameters<Worktree['run']>[1] & { env?: Environment },
  ): Promise<CommandResult>;
}

/** Runs `use` on a scratch copy of the user's files, then deletes it, even when this process is ended. */
export async function withWorktree<T>(
  { cwd, ...options }: WorktreeOptions,
  use: (worktree: WorktreeOnDisk) => Promise<T>,
): Promise<T> {
  const root = (await openWorkspace(cwd))?.root;
  if (!root) {
    throw new RefuteError(
      'input',
      'There is no git repository here. Run it inside one, or run git init first: no commit is needed.',
    );
  }
  const folder = relative(root, await realpath(cwd)).replaceAll(sep, '/');
  return withScratchDir(async (scratch) => {
    const dir = join(await realpath(scratch), 'worktree');
    await mkdir(dir);
    const store = await SnapshotStore.create(join(scratch, 'snapshots'), dir);
    const state = await copyRepository(root, store);
    await mkdir(join(dir, folder), { recursive: true });
    const workspace = await openWorkspace(join(dir, folder));
    if (!workspace) throw new RefuteError('input', `git does not take ${dir} for a repository. Set TMPDIR.`);
    return use(new ScratchWorktree({ ...options, root, folder, store, workspace, state }));
  });
}
