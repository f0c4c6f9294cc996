import { cp, lstat, open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { oneLine, parseDiff, RefuteError } from '@refute/core';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { findRoot, type GitOptions, runGit, runGitBytes, tryGit, WHOLE_INDEX } from './run-git.js';
import { isPrivateKey, isSecretPath } from './secret-path.js';

// Unlike `git diff`, this reads none of the settings that change how a diff looks.
const DIFF = ['--literal-pathspecs', 'diff-index', '--patch', '--find-renames', '--ignore-submodules=dirty'];
/** Git calls a file binary when it has a NUL this early. */
const HEAD_BYTES = 8000;

/** The working tree, untracked files too, against its merge base with `ref`. Empty when nothing changed. */
export async function diffAgainstBase(
  ref: string,
  { cwd, signal, onNotice }: { cwd: string; signal?: AbortSignal; onNotice?: (message: string) => void },
): Promise<string> {
  const root = await findRoot({ cwd, signal });
  if (!root)
    throw new RefuteError(
      'input',
      '--base needs a git repository. Run it inside one, or give a diff with --pr.',
    );
  const base = await findMergeBase(ref, { cwd: root, signal });
  const userIndex = await runGit(['rev-parse', '--git-path', 'index'], { cwd: root, signal });
  return withScratchDir(async (scratch) => {
    // A copy, so that the user's index stays as it is.
    const index = join(scratch, 'index');
    const git = { cwd: root, signal, env: { GIT_INDEX_FILE: index, GIT_DIFF_OPTS: '' } };
    // The index's own time tells git which files may have changed just as it was written.
    await cp(resolve(root, userIndex.trimEnd()), index, { preserveTimestamps: true }).catch((error) => {
      if (error.code !== 'ENOENT') throw error;
    });
    const withheld = oneLine((await addUntracked(git)).join(', '), 1000);
    if (withheld) onNotice?.(`Not reviewed, being untracked files that may hold secrets: ${withheld}`);
    return showText(await runGit([...DIFF, base, '--'], git), base, git);
  });
}

/** The commit that a name stands for, if any. */
export async function findCommit(ref: string, git: GitOptions): Promise<string | undefined> {
  const found = await tryGit(
    ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`],
    git,
  );
  return found.code === 0 ? found.stdout.toString().trim() : undefined;
}

export function unknownBase(ref: string): RefuteError {
  return new RefuteError(
    'input',
    `The base "${ref}" is not a branch, tag or commit here. Check its name, or fetch it.`,
  );
}

async function findMergeBase(ref: string, git: GitOptions): Promise<string> {
  const commit = await findCommit(ref, git);
  if (!commit) throw unknownBase(ref);
  const { code, stdout } = await tryGit(['merge-base', commit, 'HEAD'], git);
  if (code === 0) return stdout.toString().trim();
  throw new RefuteError(
    'input',
    `HEAD shares no history with "${ref}". In a shallow clone, run git fetch --unshallow.`,
  );
}

/** Gives the names of those that it leaves out as secret. */
async function addUntracked(git: GitOptions): Promise<string[]> {
  // Latin-1 keeps the bytes of a name that is not UTF-8.
  const listed = (await runGitBytes(['ls-files', '-z', '--others', '--exclude-standard'], git)).toString(
    'latin1',
  );
  const names: string[] = [];
  const withheld: string[] = [];
  for (const name of listed.split('\0')) {
    // A name that ends in a slash is a repository of its own.
    if (!name || name.endsWith('/')) continue;
    const path = Buffer.concat([Buffer.from(`${git.cwd}/`), Buffer.from(name, 'latin1')]);
    if (isSecretPath(name) || isPrivateKey((await readHead(path))?.toString() ?? ''))
      withheld.push(Buffer.from(name, 'latin1').toString());
    else names.push(name);
  }
  if (!names.length) return withheld;
  const add = [
    '--literal-pathspecs',
    'add',
    '--intent-to-add',
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  const settings = [...WHOLE_INDEX, '-c', 'core.sparseCheckout=false'];
  await runGit([...settings, ...add], { ...git, input: Buffer.from(names.join('\0'), 'latin1') });
  return withheld;
}

/** A line in `.gitattributes` makes git call source binary, which would let a change hide itself. */
async function showText(diff: string, base: string, git: GitOptions): Promise<string> {
  if (!diff.includes('\nBinary files ')) return diff;
  const kept: string[] = [];
  const hidden: string[][] = [];
  for (const section of diff.split(/(?<=\n)(?=diff --git )/)) {
    const [file] = section.includes('\nBinary files ') ? parseDiff(section) : [];
    const head = file && (await readHead(join(git.cwd, file.path)));
    if (file && head && !head.includes(0)) hidden.push([file.path, file.oldPath ?? file.path]);
    else kept.push(section);
  }
  // In batches, since a command line has a limit.
  for (let at = 0; at < hidden.length; at += 50) {
    kept.push(await runGit([...DIFF, '--text', base, '--', ...hidden.slice(at, at + 50).flat()], git));
  }
  return kept.join('');
}

/** The start of a regular file; undefined for a link, or a file that is gone. */
async function readHead(path: string | Buffer): Promise<Buffer | undefined> {
  try {
    if (!(await lstat(path)).isFile()) return undefined;
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
    return buffer.subarray(0, bytesRead);
  } catch {
    // If it matters, git says why it cannot be read.
    return undefined;
  }
}
