// Programs for the real tier of tests. Each is fetched once, into a cache outside the repository.
import { execFile } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { withLock } from './lock.js';

const { XDG_CACHE_HOME } = process.env;
export const CACHE = join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'refute-tests');

const run = promisify(execFile);

/** An install cannot be moved into place, so a mark says that it is whole. */
async function installOnce(name, install) {
  const prefix = join(CACHE, name);
  const mark = join(prefix, '.installed');
  await withLock(name, async () => {
    if (existsSync(mark)) return;
    rmSync(prefix, { recursive: true, force: true });
    await install(prefix);
    writeFileSync(mark, '');
  });
  return prefix;
}

/** Installs packages from conda-forge under `name`, and gives the folder of their programs. */
export async function condaPrograms(name, packages) {
  const create = (prefix) =>
    run('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...packages]).catch(
      (cause) => {
        throw new Error(`Could not install ${packages.join(', ')}. This test needs micromamba on PATH.`, {
          cause,
        });
      },
    );
  // All environments share micromamba's cache of packages.
  const createAlone = (prefix) => withLock('micromamba', () => create(prefix));
  return join(await installOnce(name, createAlone), 'bin');
}

/** Installs these versions from npm, without their scripts, and gives their `node_modules`. */
export async function npmPackages(versions, finish = () => {}) {
  const specs = Object.entries(versions).map(([name, version]) => `${name}@${version}`);
  const prefix = await installOnce(specs.join('+').replaceAll('/', '-'), async (folder) => {
    await run('npm', [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      ...specs,
    ]);
    await finish(join(folder, 'node_modules'));
  });
  return join(prefix, 'node_modules');
}
