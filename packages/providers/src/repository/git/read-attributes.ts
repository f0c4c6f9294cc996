import { type GitOptions, runGit } from './run-git.js';

export interface Attribute {
  path: string;
  name: string;
  /** `set`, `unset`, or what follows the `=`. */
  value: string;
}

/** Whether a path, perhaps from someone else's diff, stays below the folder that it starts from. */
export function isInside(path: string): boolean {
  return !/^$|^[\\/]|^[a-z]:|\0|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(path);
}

/** Runs a `check-attr` command on these paths, and gives the attributes that are specified. */
export async function readAttributes(
  command: readonly string[],
  paths: readonly string[],
  git: GitOptions,
): Promise<Attribute[]> {
  // Git refuses to look up any other path.
  const input = paths.filter(isInside).join('\0');
  const fields = (await runGit([...command, '--stdin', '-z'], { ...git, input })).split('\0');
  const attributes: Attribute[] = [];
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [path = '', name = '', value = ''] = fields.slice(at, at + 3);
    if (value !== 'unspecified') attributes.push({ path, name, value });
  }
  return attributes;
}
