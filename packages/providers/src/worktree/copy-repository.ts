import { runGit, tryGit } from '../git/run-git.js';
import { isSecretPath } from '../git/secret-path.js';
import { isBehindLink, type Ledger, listNames, stampOf } from './ledger.js';

/**
 * Fills the ledger's folder with the user's files as they are, and gives the id of that state.
 *
 * It is a clone that borrows their objects. `git worktree add` would share their branches, stash, hooks and
 * settings with whatever runs in it: installing dependencies often sets `core.hooksPath`.
 */
export async function copyRepository(root: string, ledger: Ledger): Promise<string> {
  const user = { cwd: root };
  const copy = { cwd: ledger.folder };
  const flags = ['--quiet', '--shared', '--no-checkout', '--template=', '--origin=origin'];
  await runGit(['-c', 'protocol.file.allow=always', 'clone', ...flags, '--', root, '.'], copy);
  // With no remote, a push has nowhere to go.
  await runGit(['config', '--remove-section', 'remote.origin'], copy);
  // This fails where there is no commit yet, and an empty index is then right.
  await tryGit(['read-tree', 'HEAD'], copy);

  const tracked = await listNames(['ls-files', '-z', '--cached', '--recurse-submodules'], user);
  const untracked = await listNames(['ls-files', '-z', '--others', '--exclude-standard'], user);
  const names = [...new Set([...tracked, ...untracked.filter((name) => !isSecretPath(name))])].filter(
    (name) => stampOf(root, name) && !isBehindLink(root, name),
  );
  const state = await ledger.record(names, ledger.at(root, 'user-index'));
  await ledger.restore(state);
  return state;
}
