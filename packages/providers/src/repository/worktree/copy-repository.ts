import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runGit, runGitBytes } from '../git/run-git.js';
import { isSecretPath } from '../git/secret-path.js';
import { isBehindLink, listNames, type SnapshotStore, stampOf } from './snapshot-store.js';

const MIRROR = [
  ...['-c', 'protocol.file.allow=always', '-c', 'clone.defaultRemoteName=origin'],
  ...['clone', '--quiet', '--mirror', '--shared', '--no-reject-shallow', '--template='],
];

/**
 * Gives `dir` its own copy of the user's refs and index, and borrows their objects. `git worktree add` would
 * share their branches, stash, hooks and settings with whatever runs in it: installing dependencies often
 * sets `core.hooksPath`.
 */
async function copyHistory(root: string, dir: string): Promise<void> {
  const user = { cwd: root };
  const copy = { cwd: dir };
  await runGit([...MIRROR, '--', root, '.git'], copy);
  await runGit(['config', 'core.bare', 'false'], copy);
  // With no remote, a push has nowhere to go.
  await runGit(['config', '--remove-section', 'remote.origin'], copy);
  // `--shared` does nothing for a shallow repository, whose staged files would then be missing.
  const objects = await runGitBytes(['rev-parse', '--path-format=absolute', '--git-path', 'objects'], user);
  await mkdir(join(dir, '.git/objects/info'), { recursive: true });
  await writeFile(join(dir, '.git/objects/info/alternates'), objects);
  const input = await runGitBytes(['ls-files', '-z', '--stage'], user);
  await runGit(['update-index', '-z', '--index-info'], { ...copy, input });
}

/** Fills the store's folder with the user's files as they are, and gives the id of that state. */
export async function copyRepository(root: string, store: SnapshotStore): Promise<string> {
  await copyHistory(root, store.folder);
  const user = { cwd: root };
  const tracked = await listNames(['ls-files', '-z', '--cached', '--recurse-submodules'], user);
  const untracked = await listNames(['ls-files', '-z', '--others', '--exclude-standard'], user);
  const names = [...new Set([...tracked, ...untracked.filter((name) => !isSecretPath(name))])].filter(
    (name) => stampOf(root, name) && !isBehindLink(root, name),
  );
  const state = await store.record(names, store.at(root, 'user-index'));
  await store.restore(state);
  return state;
}
