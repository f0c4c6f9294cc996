import { runGit } from './run-git.js';
import { isSecretPath } from './secret-path.js';

/** What git tracks or does not ignore, less the secrets. Paths are relative to the root, which is ''. */
export interface FileIndex {
  files: Set<string>;
  untracked: string[];
  /** The names in each folder; a folder's name ends in `/`. */
  folders: Map<string, Set<string>>;
}

export async function indexFiles(root: string): Promise<FileIndex> {
  const args = ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'];
  const index: FileIndex = { files: new Set(), untracked: [], folders: new Map([['', new Set()]]) };
  // "H src/tracked.ts", "? new.ts", "? nested-repository/"
  for (const entry of (await runGit(args, { cwd: root })).split('\0')) {
    const path = entry.slice(2);
    if (path === '' || path.endsWith('/') || isSecretPath(path)) continue;
    index.files.add(path);
    if (entry.startsWith('?')) index.untracked.push(path);
    addToFolders(index.folders, path);
  }
  return index;
}

function addToFolders(folders: FileIndex['folders'], path: string): void {
  const names = path.split('/');
  names.forEach((name, depth) => {
    const folder = names.slice(0, depth).join('/');
    const entry = depth < names.length - 1 ? `${name}/` : name;
    folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(entry));
  });
}
