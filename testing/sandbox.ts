import { delimiter } from 'node:path';
import { findProgram, pathFolders } from '../packages/providers/src/system/process/find-program.js';
import { condaPrograms } from './install.js';

const PACKAGES = { bwrap: 'bubblewrap', go: 'go-nocgo', python3: 'python' };

/** Puts these programs on PATH, from conda-forge where the machine has none. Call it in `beforeAll`. */
export async function installPrograms(...programs) {
  for (const program of programs.filter((name) => !findProgram(name, pathFolders(process.env)))) {
    process.env.PATH += delimiter + (await condaPrograms(PACKAGES[program], [PACKAGES[program]]));
  }
}
