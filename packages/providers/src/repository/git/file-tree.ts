import { isSecretPath } from './secret-path.js';

export const MAX_FILE_BYTES: number = 8 * 2 ** 20;
export const TOO_LARGE = 'is larger than 8 MiB';
const FIRST_BATCH = 64;
const LARGEST_BATCH = 4096;

/** A file's bytes, or why there are none, in words that follow its path. A link's bytes are its target. */
export type Content = { bytes: Buffer; mode: 'file' | 'executable' | 'link' } | { problem: string };

/** One state of a repository's files: on disk, in the index or in a commit. Paths start from the root, which is ''. */
export interface FileTree {
  /** The folder that absolute paths are taken from. */
  root: string;
  files: ReadonlySet<string>;
  /** The names in each folder, less the secret ones; a folder's name ends in `/`. */
  folders: ReadonlyMap<string, ReadonlySet<string>>;
  /** Submodules whose files are not here. */
  unfetched: readonly string[];
  /** Where an absolute path leads with links followed; undefined when nothing is there. */
  realPath(absolute: string): string | undefined;
  /** The content of each of these files, in order. */
  read(paths: readonly string[], maxBytes?: number): Promise<Content[]>;
  /** At least every file below the folder `scope` that holds `text`. */
  mayHold(text: string, scope: string): Promise<string[]>;
}

export const isBelow = (path: string, folder: string): boolean =>
  folder === '' || path.startsWith(`${folder}/`);

export function foldersOf(files: Iterable<string>): Map<string, Set<string>> {
  const folders = new Map([['', new Set<string>()]]);
  const add = (path: string, suffix: string): void => {
    const slash = path.lastIndexOf('/');
    const parent = path.slice(0, Math.max(slash, 0));
    if (!folders.has(parent)) {
      folders.set(parent, new Set());
      add(parent, '/');
    }
    folders.get(parent)?.add(path.slice(slash + 1) + suffix);
  };
  for (const path of files) if (!isSecretPath(path)) add(path, '');
  return folders;
}

/** Reads many files in batches, which grow while the files are small: each batch may cost a process. */
export async function* readEach(
  tree: FileTree,
  paths: readonly string[],
  maxBytes?: number,
): AsyncGenerator<[string, Content]> {
  let size = FIRST_BATCH;
  for (let at = 0; at < paths.length; ) {
    const batch = paths.slice(at, at + size);
    let bytes = 0;
    for (const [index, content] of (await tree.read(batch, maxBytes)).entries()) {
      bytes += 'bytes' in content ? content.bytes.length : 0;
      yield [batch[index] ?? '', content];
    }
    at += size;
    size = bytes < MAX_FILE_BYTES ? Math.min(size * 4, LARGEST_BATCH) : FIRST_BATCH;
  }
}
