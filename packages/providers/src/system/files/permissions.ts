import { chmodSync, chownSync, type PathLike, type Stats, statSync } from 'node:fs';

export type Permissions = Pick<Stats, 'mode' | 'uid' | 'gid'>;

/** Gives a file the mode and owner of the one that it replaces. */
export function setPermissions(path: PathLike, { mode, uid, gid }: Permissions): void {
  const now = statSync(path);
  if (now.uid !== uid || now.gid !== gid) chownSync(path, uid, gid);
  if (now.mode !== mode) chmodSync(path, mode);
}

/** Whether this process could give a new file that owner. */
export function canSetOwner({ uid, gid }: Permissions): boolean {
  const user = process.getuid?.();
  if (user === undefined || user === 0) return true;
  return uid === user && Boolean(process.getgroups?.().includes(gid));
}
