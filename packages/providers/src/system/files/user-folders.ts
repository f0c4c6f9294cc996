import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../environment.js';

export function homeFolder(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** Where the local runtime, downloaded weights and patches are kept. */
export function cacheFolder(env: Environment): string {
  if (env.REFUTE_CACHE_DIR) return resolve(env.REFUTE_CACHE_DIR);
  const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  return resolve(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homeFolder(env), usual), 'refute');
}
