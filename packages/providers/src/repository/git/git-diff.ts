import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type DiffFile, RefuteError } from '@refute/core';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { parseDiffBytes } from './diff-bytes.js';
import { filteredPaths } from './filtered-files.js';
import type { Repository } from './find-repository.js';
import { runGit, runGitBytes } from './run-git.js';
import { addUntracked } from './untracked-files.js';

/** Git shows a larger file as binary, so that one of them cannot make the whole diff too large. */
const SETTINGS = ['-c', 'core.bigFileThreshold=24m'];
const PATCH = ['--patch', '--find-renames', '--ignore-submodules=dirty'];

/** The working tree, untracked files too, against a commit. */
export function diffWorkingTree({ git: user, gitDir }: Repository, base: string): Promise<DiffFile[]> {
  return withScratchDir(async (scratch) => {
    // A copy, so that the user's index stays as it is.
    const index = join(scratch, 'index');
    const git = { ...user, env: { GIT_INDEX_FILE: index, GIT_DIFF_OPTS: '' } };
    // The index's own time tells git which files may have changed just as it was written.
    await cp(join(gitDir, 'index'), index, { preserveTimestamps: true }).catch((error) => {
      if (error.code !== 'ENOENT') throw error;
    });
    const leftOut = await addUntracked(git);
    // Git LFS stores a copy of each file that it is asked about.
    const settings = [...SETTINGS, '-c', `lfs.storage=${join(scratch, 'lfs')}`];
    // Unlike `git diff`, this reads none of the settings that change how a diff looks.
    const files = await parsePatch(await runGitBytes([...settings, 'diff-index', ...PATCH, base, '--'], git));
    const filtered = await filteredPaths(
      files.flatMap(({ path, oldPath = path }) => [path, oldPath]),
      git,
    );
    const withheld = files.map((file) => {
      const hidden = file.status === 'deleted' ? undefined : filtered.get(file.path);
      return hidden ? { ...file, hunks: [], hidden } : file;
    });
    return [...withheld, ...leftOut];
  });
}

/** A commit against an earlier one or, with no `commit`, the index against it. */
export function diffStored(
  { git: user, gitDir }: Repository,
  base: string,
  commit?: string,
): Promise<DiffFile[]> {
  return withScratchDir(async (scratch) => {
    // Git takes attributes from the working tree, and even content that it believes unchanged. It gets an empty one.
    const empty = join(scratch, 'tree');
    await mkdir(empty);
    const index = commit ? { GIT_INDEX_FILE: join(scratch, 'index') } : {};
    const env = { ...user.env, ...index, GIT_DIR: gitDir, GIT_WORK_TREE: empty, GIT_DIFF_OPTS: '' };
    const git = { ...user, cwd: empty, env };
    if (!commit && (await runGit(['ls-files', '--unmerged'], git))) {
      throw new RefuteError('input', 'A merge is under way. Resolve its conflicts and stage them first.');
    }
    const compare = commit
      ? ['diff-tree', '-r', ...PATCH, base, commit]
      : ['diff-index', '--cached', '--ita-invisible-in-index', ...PATCH, base];
    return parsePatch(await runGitBytes([...SETTINGS, ...compare, '--'], git));
  });
}

const parsePatch = async (patch: Buffer): Promise<DiffFile[]> => (patch.length ? parseDiffBytes(patch) : []);
