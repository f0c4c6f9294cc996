import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type DiffFile, isAssetPath, isSourcePath, parseDiff } from '@refute/core';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { markGarbled } from './diff-bytes.js';
import { type FileTree, TOO_LARGE } from './file-tree.js';
import { type GitOptions, gitFailure, tryGit } from './run-git.js';
import { looksBinary, sourceText } from './source-text.js';

/** The code on the two sides of a change. Each is opened when it is first needed. */
export interface Sides {
  before(): Promise<FileTree>;
  after(): Promise<FileTree>;
}

/** How git-crypt opens what it stores. */
const GIT_CRYPT = '\0GITCRYPT';

/**
 * Shows as text what git calls binary and is not: a NUL byte, UTF-16 or a line in `.gitattributes` would
 * otherwise let a change hide itself.
 */
export async function revealText(files: DiffFile[], sides: Sides, git: GitOptions): Promise<DiffFile[]> {
  const kept: DiffFile[] = [];
  const revealed: DiffFile[] = [];
  for (const file of files) {
    const shown = file.hidden === 'binary' && !isAssetPath(file.path) ? await reveal(file, sides, git) : file;
    (shown === file ? kept : revealed).push(shown);
  }
  return [...kept, ...revealed];
}

async function reveal(file: DiffFile, sides: Sides, git: GitOptions): Promise<DiffFile> {
  const { path, oldPath = path, status } = file;
  const before = status === 'added' ? '' : await textAt(await sides.before(), oldPath);
  const after = status === 'deleted' ? '' : await textAt(await sides.after(), path);
  if (before === undefined || after === undefined)
    return { ...file, hidden: isSourcePath(path) ? 'size' : 'data' };
  if ((after || before).startsWith(GIT_CRYPT)) return { ...file, hidden: 'encrypted' };
  if (looksBinary(after || before))
    return before && !looksBinary(before) ? { ...file, hidden: 'not-text' } : file;

  const { hidden: _, notes = [], ...header } = file;
  const [diff] = await diffTexts(looksBinary(before) ? '' : before, after, git);
  if (!diff) return { ...header, notes: [...notes, 'only its encoding changed'] };
  return markGarbled({ ...header, notes, hunks: diff.hunks, added: diff.added, removed: diff.removed });
}

/** Undefined when it is too large. What cannot be read for another reason counts as binary. */
async function textAt(tree: FileTree, path: string): Promise<string | undefined> {
  const [content] = await tree.read([path]);
  if (content && 'bytes' in content) return sourceText(content.bytes);
  return content?.problem === TOO_LARGE ? undefined : '\0';
}

function diffTexts(before: string, after: string, git: GitOptions): Promise<DiffFile[]> {
  return withScratchDir(async (cwd) => {
    await Promise.all([writeFile(join(cwd, 'before'), before), writeFile(join(cwd, 'after'), after)]);
    const plain = ['--no-index', '--text', '--no-color', '--unified=3'];
    const args = ['diff', ...plain, 'before', 'after'];
    const result = await tryGit(args, { ...git, cwd, env: { GIT_DIFF_OPTS: '' } });
    // Exit code 1 means that they differ.
    if (result.code === 1) return parseDiff(result.stdout.toString());
    if (result.code === 0) return [];
    throw gitFailure(args, result);
  });
}
