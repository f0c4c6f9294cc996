import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { type DiffFile, isAssetPath, isSourcePath, type OmittedFile } from '@refute/core';
import { MAX_FILE_BYTES } from './file-tree.js';
import { emptyTree } from './revisions.js';
import { type GitOptions, runGit, runGitBytes, WHOLE_INDEX } from './run-git.js';
import { isPrivateKey, isSecretPath } from './secret-path.js';

const HEAD_BYTES = 8000;
/** Beyond this in all, untracked files would make the diff too large to read. */
const MAX_TOTAL_BYTES = 4 * MAX_FILE_BYTES;

/** Enters untracked files in a scratch index, so that a diff shows them. Gives those that it leaves out. */
export async function addUntracked(git: GitOptions): Promise<DiffFile[]> {
  const listed = await runGitBytes(['ls-files', '-z', '--others', '--exclude-standard'], git);
  const names: string[] = [];
  const leftOut: DiffFile[] = [];
  let room = MAX_TOTAL_BYTES;
  // Latin-1 keeps the bytes of a name that is not UTF-8.
  for (const name of listed.toString('latin1').split('\0')) {
    // A name that ends in a slash is a repository of its own.
    if (!name || name.endsWith('/')) continue;
    const path = Buffer.from(name, 'latin1').toString();
    const found = inspect(
      path,
      Buffer.concat([Buffer.from(`${git.cwd}/`), Buffer.from(name, 'latin1')]),
      room,
    );
    if ('hidden' in found) leftOut.push({ path, status: 'added', added: 0, removed: 0, hunks: [], ...found });
    else {
      names.push(name);
      room -= found.textBytes;
    }
  }
  if (names.length === 0) return leftOut;
  // `git add --intent-to-add` would write an object. With any id and no time, an entry is read from the disk.
  const id = await emptyTree(git);
  const input = Buffer.from(names.map((name) => `100644 ${id}\t${name}\0`).join(''), 'latin1');
  const settings = [...WHOLE_INDEX, '-c', 'core.sparseCheckout=false', '-c', 'core.ignoreStat=false'];
  await runGit([...settings, 'update-index', '-z', '--index-info'], { ...git, input });
  return leftOut;
}

function inspect(
  path: string,
  absolute: Buffer,
  room: number,
): { hidden: OmittedFile['reason'] } | { textBytes: number } {
  if (isSecretPath(path)) return { hidden: 'secret' };
  try {
    const stats = lstatSync(absolute);
    if (!stats.isFile()) return { textBytes: 0 };
    const head = readHead(absolute);
    if (isPrivateKey(head)) return { hidden: 'secret' };
    if (stats.size > MAX_FILE_BYTES) return { hidden: isSourcePath(path) ? 'size' : 'data' };
    if (head.includes('\0')) return { textBytes: 0 };
    return stats.size > room ? { hidden: 'size' } : { textBytes: stats.size };
  } catch {
    return { hidden: isAssetPath(path) ? 'binary' : 'unreadable' };
  }
}

function readHead(path: Buffer): string {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(HEAD_BYTES);
    return buffer.toString('utf8', 0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}
