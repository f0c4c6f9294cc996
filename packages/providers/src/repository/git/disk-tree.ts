import { closeSync, lstatSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { type Content, type FileTree, foldersOf, isBelow, MAX_FILE_BYTES, TOO_LARGE } from './file-tree.js';
import { filteredPaths } from './filtered-files.js';
import type { Repository } from './find-repository.js';
import { grepFiles, listEntries } from './list-entries.js';
import { runGit } from './run-git.js';
import { withSubmodules } from './with-submodules.js';

const FILTERED = { problem: 'goes through a git filter that may encrypt it, so it is never read' };

/** The files on disk that git tracks or does not ignore. Their contents are always read afresh. */
export async function diskTree(repository: Repository): Promise<FileTree> {
  const { git } = repository;
  const root = git.cwd;
  const [entries, others] = await Promise.all([
    listEntries(undefined, git),
    runGit(['ls-files', '-z', '--others', '--exclude-standard'], git),
  ]);
  // A name that ends in a slash is a repository of its own.
  const untracked = others.split('\0').filter((name) => name && !name.endsWith('/'));
  const paths = [...entries.keys(), ...untracked];
  const filtered = await filteredPaths(paths, git);
  const tree: FileTree = {
    root,
    files: new Set(paths),
    folders: foldersOf(paths),
    unfetched: [],
    realPath,
    async read(wanted, maxBytes) {
      // The disk calls are synchronous, which is several times faster; this lets Ctrl-C in between reads.
      await setImmediate();
      return wanted.map((path) =>
        filtered.has(path) ? FILTERED : readFromDisk(`${root}/${path}`, maxBytes),
      );
    },
    async mayHold(text, scope) {
      const tracked = await grepFiles(text, scope, [], git);
      return [...tracked, ...untracked.filter((path) => isBelow(path, scope))];
    },
  };
  return withSubmodules(tree, entries, repository, diskTree);
}

export function readFromDisk(absolute: string, maxBytes: number = MAX_FILE_BYTES): Content {
  try {
    const stats = lstatSync(absolute);
    if (stats.isSymbolicLink()) return { bytes: readlinkSync(absolute, 'buffer'), mode: 'link' };
    if (!stats.isFile()) return { problem: stats.isDirectory() ? 'is a folder' : 'is not a plain file' };
    if (stats.size > maxBytes) return { problem: TOO_LARGE };
    return { bytes: readStart(absolute, stats.size), mode: stats.mode & 0o100 ? 'executable' : 'file' };
  } catch (error) {
    return { problem: `cannot be read (${(error as NodeJS.ErrnoException).code})` };
  }
}

/** Unlike `readFileSync`, this does not ask for the size again, which tells in a large repository. */
function readStart(absolute: string, size: number): Buffer {
  const file = openSync(absolute, 'r');
  try {
    const bytes = Buffer.allocUnsafe(size);
    let filled = 0;
    while (filled < size) {
      const count = readSync(file, bytes, filled, size - filled, filled);
      if (count === 0) return bytes.subarray(0, filled);
      filled += count;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}

function realPath(absolute: string): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch {
    return undefined;
  }
}
