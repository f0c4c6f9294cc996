// Programs for the real tier of tests. Each is fetched once, into a cache outside the repository.
import { execFile } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const { XDG_CACHE_HOME } = process.env;
export const CACHE = join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'refute-tests');

/** Installs packages from conda-forge under `name`, and gives the folder of their programs. */
export async function condaPrograms(name, packages) {
  const prefix = join(CACHE, name);
  // A conda environment cannot be moved into place, so a mark says that it is whole.
  const mark = join(prefix, '.installed');
  if (!existsSync(mark)) {
    rmSync(prefix, { recursive: true, force: true });
    const create = [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '--channel',
      'conda-forge',
      ...packages,
    ];
    await promisify(execFile)('micromamba', create).catch((cause) => {
      throw new Error(`Could not install ${packages.join(', ')}. This test needs micromamba on PATH.`, {
        cause,
      });
    });
    writeFileSync(mark, '');
  }
  return join(prefix, 'bin');
}
