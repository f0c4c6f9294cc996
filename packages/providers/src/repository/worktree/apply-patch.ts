import { accessSync, constants, existsSync, lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import { type GitOptions, runGit, tryGit } from '../git/run-git.js';
import { type RawName, rawPath, readableName, type SnapshotStore, stampOf } from './snapshot-store.js';

const APPLY = ['-c', 'apply.ignoreWhitespace=no', 'apply', '--whitespace=nowarn'];

const notApplied = (reason: string): RefuteError =>
  new RefuteError('input', `Nothing was applied: ${oneLine(reason, 600)}. Merge the saved patch by hand.`);

/** What would stop git only once it had begun to write. */
function obstacleTo(root: string, name: RawName, names: readonly RawName[]): string | undefined {
  let folder = posix.dirname(name);
  while (!existsSync(rawPath(root, folder))) folder = posix.dirname(folder);
  if (!lstatSync(rawPath(root, folder)).isDirectory())
    return names.includes(folder) ? undefined : `${folder} is not a folder`;
  const isFolder = lstatSync(rawPath(root, name), { throwIfNoEntry: false })?.isDirectory();
  if (isFolder && !names.some((other) => other.startsWith(`${name}/`))) return `${name} is a folder`;
  try {
    accessSync(rawPath(root, folder), constants.W_OK);
    return undefined;
  } catch {
    return `the folder of ${name} may not be written`;
  }
}

/** Puts the patch's files back as `backup` has them, after git stopped half way. */
async function rollBack(
  store: SnapshotStore,
  backup: string,
  names: RawName[],
  user: GitOptions,
): Promise<void> {
  const written = names.filter((name) => stampOf(user.cwd, name));
  await store.record(written, user);
  await runGit(['read-tree', '--reset', '-u', '--no-recurse-submodules', backup], user);
}

/** Changes the files in `root` by all of a patch or none of it. Their index is not touched. */
export async function applyPatch(
  store: SnapshotStore,
  root: string,
  patch: Buffer,
  names: RawName[],
): Promise<void> {
  const user = store.at(root, 'backup-index');
  const trial = await tryGit([...APPLY, '--check'], { ...user, input: patch });
  if (trial.code !== 0)
    throw notApplied(`the patch does not fit your files as they now are (${trial.stderr})`);
  for (const name of names) {
    const obstacle = obstacleTo(root, name, names);
    if (obstacle) throw notApplied(readableName(obstacle));
  }

  const present = names.filter((name) => stampOf(root, name));
  const backup = await store.record(present, user);
  const { code, stderr } = await tryGit(APPLY, { ...user, input: patch });
  if (code === 0) return;
  await rollBack(store, backup, names, user);
  throw notApplied(stderr);
}
