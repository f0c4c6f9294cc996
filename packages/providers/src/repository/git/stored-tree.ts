import { join, posix } from 'node:path';
import { RefuteError } from '@refute/core';
import { type Content, type FileTree, foldersOf, MAX_FILE_BYTES, TOO_LARGE } from './file-tree.js';
import type { Repository } from './find-repository.js';
import { type Entry, grepFiles, LINK_MODE, listEntries } from './list-entries.js';
import { within } from './locate.js';
import { findCommit } from './revisions.js';
import { type GitOptions, runGitBytes } from './run-git.js';
import { withSubmodules } from './with-submodules.js';

const MAX_LINKS_FOLLOWED = 40;
const MODES: Record<string, 'executable' | 'link'> = { '100755': 'executable', [LINK_MODE]: 'link' };

/** The files of a commit, or of the index when none is given. Nothing comes from the working tree. */
export async function storedTree(repository: Repository, commit?: string): Promise<FileTree> {
  const { git } = repository;
  const root = git.cwd;
  const entries = await listEntries(commit, git);
  const folders = foldersOf(entries.keys());
  const read = (paths: readonly string[], maxBytes: number = MAX_FILE_BYTES): Promise<Content[]> =>
    readBlobs(
      paths.map((path) => entries.get(path)),
      maxBytes,
      git,
    );
  const links = await readLinks(entries, read);
  const tree: FileTree = {
    root,
    files: new Set(entries.keys()),
    folders,
    unfetched: [],
    realPath(absolute) {
      const written = within(root, absolute);
      const path = written === undefined ? undefined : followLinks(written, links);
      return path !== undefined && (entries.has(path) || folders.has(path)) ? join(root, path) : undefined;
    },
    read,
    mayHold: (text, scope) => grepFiles(text, scope, [commit ?? '--cached'], git),
  };
  return withSubmodules(tree, entries, repository, async (submodule, id) =>
    (await findCommit(id, submodule.git)) ? storedTree(submodule, id) : undefined,
  );
}

async function readLinks(entries: Map<string, Entry>, read: FileTree['read']): Promise<Map<string, string>> {
  const paths = [...entries.keys()].filter((path) => entries.get(path)?.mode === LINK_MODE);
  const contents = await read(paths);
  return new Map(
    contents.map((content, at) => [paths[at] ?? '', 'bytes' in content ? content.bytes.toString() : '/']),
  );
}

/** Undefined for a loop, or a link to an absolute path. */
function followLinks(written: string, links: Map<string, string>): string | undefined {
  let path = written;
  for (let followed = 0; followed < MAX_LINKS_FOLLOWED; followed++) {
    const names = path.split('/');
    const depth = names.findIndex((_, at) => links.has(names.slice(0, at + 1).join('/')));
    if (depth < 0) return path;
    const target = links.get(names.slice(0, depth + 1).join('/')) ?? '';
    if (target.startsWith('/')) return undefined;
    path = posix.join(...names.with(depth, target)).replace(/^\.$|\/$/, '');
  }
  return undefined;
}

async function readBlobs(
  entries: (Entry | undefined)[],
  maxBytes: number,
  git: GitOptions,
): Promise<Content[]> {
  if (entries.length === 0) return [];
  const input = entries.map((entry) => `${entry?.id ?? '0'}\n`).join('');
  let output: Buffer;
  try {
    output = await runGitBytes(['cat-file', '--batch', '--buffer'], { ...git, input });
  } catch (error) {
    // Together they are more than a program may write.
    if (!(error instanceof RefuteError && error.code === 'reply')) throw error;
    if (entries.length === 1) return [{ problem: TOO_LARGE }];
    const half = entries.length >> 1;
    const first = await readBlobs(entries.slice(0, half), maxBytes, git);
    return first.concat(await readBlobs(entries.slice(half), maxBytes, git));
  }
  let at = 0;
  return entries.map((entry) => {
    // "8ab686e blob 14", then the bytes and a line feed; or "8ab686e missing".
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = output.toString('latin1', at, start - 1).split(' ');
    at = size === undefined ? start : start + Number(size) + 1;
    if (!entry || type !== 'blob') return { problem: 'is a submodule, or missing from this clone' };
    if (Number(size) > maxBytes) return { problem: TOO_LARGE };
    return { bytes: output.subarray(start, at - 1), mode: MODES[entry.mode] ?? 'file' };
  });
}
