import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const near = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The shipped data sets. This file runs from the repository's bundle, or from the package's own `dist`. */
export function dataFolder(): string {
  const bundled = near('../packages/eval/data');
  return existsSync(bundled) ? bundled : near('../data');
}

/** The commit of refute that is running, or null when it does not run from a clone. */
export function ownCommit(): string | null {
  const root = join(dataFolder(), '../../..');
  if (!existsSync(join(root, '.git')) || !existsSync(join(root, 'refute-eval'))) return null;
  const args = ['-C', root, 'describe', '--always', '--dirty', '--abbrev=12', '--exclude=*'];
  return spawnSync('git', args, { encoding: 'utf8' }).stdout?.trim() || null;
}
