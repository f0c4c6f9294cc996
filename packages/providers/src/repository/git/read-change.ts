import { posix } from 'node:path';
import { type DiffFile, parseDiff } from '@refute/core';
import { reverseFile } from './apply-hunks.js';
import type { Change, ChangeSpec, DiffSpec } from './change.js';
import { once } from './compare.js';
import { parseDiffBytes } from './diff-bytes.js';
import { diffExclusions } from './diff-exclusions.js';
import { diskTree } from './disk-tree.js';
import { findRepository, type Repository, type RepositoryOptions } from './find-repository.js';
import { TreeWorkspace } from './git-workspace.js';
import { belongsTo, patchedTree } from './patched-tree.js';
import { resolveChange } from './resolve-change.js';
import type { Sides } from './reveal-text.js';
import { findCommit } from './revisions.js';
import { screenChange } from './screen-change.js';
import { withSearchIndex } from './search-index.js';
import { storedTree } from './stored-tree.js';
import { writeTree } from './write-tree.js';

export interface ChangeOptions extends RepositoryOptions {
  /** Globs to leave out, as in `.gitignore`. */
  ignore?: string[];
  onNotice?: (message: string) => void;
}

/** Reads a change, however it is named. It runs nothing of the repository's, and writes nothing to it. */
export async function readChange(spec: ChangeSpec, options: ChangeOptions): Promise<Change> {
  const repository = await findRepository(options);
  if (spec.kind === 'diff') return readDiff(spec, repository, options);
  const { files, trusted, title, branch, base, ...sides } = await resolveChange(
    spec,
    repository,
    options.onNotice,
  );
  const [exclude, screened] = await Promise.all([
    diffExclusions(files, { ...options, cwd: trusted && options.cwd, base: trusted }),
    screenChange(files, sides, options),
  ]);
  const change = { files: screened, exclude, title, branch, base };
  return repository ? { ...change, ...accessTo(repository, sides, files) } : change;
}

async function readDiff(
  spec: DiffSpec,
  repository: Repository | undefined,
  options: ChangeOptions,
): Promise<Change> {
  const { diff } = spec;
  const files = Array.isArray(diff)
    ? diff
    : typeof diff === 'string'
      ? parseDiff(diff)
      : await parseDiffBytes(diff);
  const sides = repository && (await sidesOfDiff(files, spec, repository));
  const base = sides && spec.base ? await findCommit(spec.base, repository.git) : undefined;
  const exclude = await diffExclusions(files, { ...options, cwd: sides && options.cwd, base });
  const change = { files: await screenChange(files, sides, options), exclude, title: 'the diff' };
  return sides ? { ...change, ...accessTo(repository, sides, files) } : change;
}

async function sidesOfDiff(
  files: DiffFile[],
  spec: DiffSpec,
  repository: Repository,
): Promise<Sides | undefined> {
  const head = spec.head && (await findCommit(spec.head, repository.git));
  if (!head && !repository.root) return undefined;
  const checkout = once(() => (head ? storedTree(repository, head) : diskTree(repository)));
  if (!head && !spec.belongs && !belongsTo(await checkout(), files)) return undefined;
  return {
    before: once(async () => patchedTree(await checkout(), files.map(reverseFile).reverse())),
    after: head ? checkout : once(async () => patchedTree(await checkout(), files)),
  };
}

function accessTo(
  repository: Repository,
  sides: Sides,
  files: readonly DiffFile[],
): Pick<Change, 'root' | 'gitDir' | 'workspace' | 'writeFiles'> {
  const changed = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  // A submodule changes as a whole.
  const isChanged = (path: string): boolean =>
    changed.has(path) || (path.includes('/') && isChanged(posix.dirname(path)));
  const parts = { changed: isChanged, unchanged: (path: string) => !isChanged(path) };
  return {
    root: repository.root,
    gitDir: repository.gitDir,
    workspace: new TreeWorkspace(repository, () => sides.after().then(withSearchIndex)),
    writeFiles: async (side, dir, part, room) =>
      writeTree(await sides[side](), dir, part && parts[part], room),
  };
}
