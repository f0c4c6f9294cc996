import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../environment.js';

/** The folders on PATH, less the relative ones, which would lead into whatever repository the user is in. */
export const pathFolders = (env: Environment): string[] =>
  (env.PATH ?? '').split(delimiter).filter(isAbsolute);

/** The first executable file of that name in these folders. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
