import { randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import { canSetOwner, setPermissions } from '../../system/files/permissions.js';
import { type GitOptions, runGit, tryGit } from '../git/run-git.js';
import { findDamageInPatch } from './find-damage.js';
import { mergeStates } from './merge-states.js';
import {
  isBehindLink,
  type RawName,
  rawPath,
  readableName,
  type SnapshotStore,
  stampOf,
} from './snapshot-store.js';

const APPLY = ['-c', 'apply.ignoreWhitespace=no', 'apply', '--whitespace=nowarn'];

const notApplied = (reason: string): RefuteError =>
  new RefuteError('input', `Nothing was applied: ${oneLine(reason, 600)}. Merge the saved patch by hand.`);

/** What would stop git only once it had begun to write. */
function obstacleTo(root: string, name: RawName, names: readonly RawName[]): string | undefined {
  let folder = posix.dirname(name);
  while (!existsSync(rawPath(root, folder))) folder = posix.dirname(folder);
  if (!lstatSync(rawPath(root, folder)).isDirectory())
    return names.includes(folder) ? undefined : `${folder} is not a folder`;
  const stats = lstatSync(rawPath(root, name), { throwIfNoEntry: false });
  if (stats?.isFile() && !canSetOwner(stats)) return `${name} would lose its owner or group`;
  if (stats?.isDirectory() && !names.some((other) => other.startsWith(`${name}/`)))
    return `${name} is a folder`;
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

/** Git writes each file anew, with a mode and an owner of its own choice. This gives a way to undo that. */
function rememberPermissions(root: string, names: readonly RawName[]): () => void {
  const files = names.map((name) => rawPath(root, name)).map((path) => ({ path, before: lstatSync(path) }));
  return () => {
    for (const { path, before } of files) {
      const now = existsSync(path) ? lstatSync(path) : undefined;
      if (!before.isFile() || !now?.isFile()) continue;
      const { uid, gid } = before;
      setPermissions(path, { uid, gid, mode: withExecutableBit(before.mode, now.mode) });
    }
  };
}

/** `mode`, made executable or not as `like` is: for whoever may read it. */
function withExecutableBit(mode: number, like: number): number {
  if ((mode & 0o100) === (like & 0o100)) return mode;
  return like & 0o100 ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

/** Brings all the changes between two states into the files in `root`, or none. Their index is not touched. */
export async function applyChanges(
  store: SnapshotStore,
  root: string,
  from: string,
  to: string,
): Promise<void> {
  const damage = findDamageInPatch(await store.patch(from, to));
  if (damage) throw notApplied(readableName(damage));
  const names = await store.changedNames(from, to);
  for (const name of names) {
    const obstacle = obstacleTo(root, name, names);
    if (obstacle) throw notApplied(readableName(obstacle));
  }

  const user = store.at(root, `backup-${randomUUID()}`);
  const present = names.filter((name) => stampOf(root, name) && !isBehindLink(root, name));
  const backup = await store.record(present, user);
  const merge = await mergeStates({ start: from, user: backup, writer: to }, names, user);
  if ('conflict' in merge) {
    const file = readableName(merge.conflict);
    throw notApplied(`the patch does not fit your files as they now are (you changed ${file} meanwhile)`);
  }
  if (merge.merged === backup) return;
  const input = await store.patch(backup, merge.merged);
  const trial = await tryGit([...APPLY, '--check'], { ...user, input });
  if (trial.code !== 0)
    throw notApplied(`the patch does not fit your files as they now are (${trial.stderr})`);

  const restorePermissions = rememberPermissions(root, present);
  try {
    const { code, stderr } = await tryGit(APPLY, { ...user, input });
    if (code === 0) return;
    await rollBack(store, backup, names, user);
    throw notApplied(stderr);
  } finally {
    restorePermissions();
  }
}
