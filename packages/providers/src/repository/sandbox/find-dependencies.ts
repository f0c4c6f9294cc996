import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type GitOptions, runGit } from '../git/run-git.js';

export const isVirtualEnvironment = (folder: string): boolean => existsSync(join(folder, 'pyvenv.cfg'));

function holdsDependencies(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const name = basename(folder);
  if (name === 'node_modules' || name.endsWith('.egg-info')) return has('.');
  // Go's, and Composer's.
  if (name === 'vendor' && (has('modules.txt') || has('autoload.php'))) return true;
  return isVirtualEnvironment(folder);
}

/** The ignored folders that hold installed dependencies, from the top of the repository. */
export async function findDependencies(git: GitOptions): Promise<string[]> {
  const listing = await runGit(
    ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
    git,
  );
  // A virtual environment that ignores itself may be listed by its contents.
  const candidates = listing.split('\0').flatMap((entry) => {
    const path = entry.replace(/\/$|\/pyvenv\.cfg$/, '');
    return path ? [path] : [];
  });
  const folders = [...new Set(candidates)].filter((path) => holdsDependencies(join(git.cwd, path)));
  return folders.filter((path) => !folders.some((other) => path.startsWith(`${other}/`)));
}
