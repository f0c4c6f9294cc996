import { readAttributes } from './read-attributes.js';
import { type GitOptions, tryGit } from './run-git.js';

/** Filters that are known to hide nothing. */
const HARMLESS = /^(lfs|nbstripout|nb-clean|nbdev.*|strip-?notebook.*)$/i;
const CIPHER = /crypt|secret|sops|vault|cipher|openssl|gpg|\b(?:git-)?r?age(?:nix)?\b|strongbox|seal/i;

/**
 * Those of these files that a configured filter turns into something else on their way into git. On disk
 * they may be the plain text of what the team keeps encrypted.
 */
export async function filteredPaths(
  paths: readonly string[],
  git: GitOptions,
): Promise<Map<string, 'encrypted' | 'filtered'>> {
  const { stdout } = await tryGit(
    ['config', '-z', '--get-regexp', '^filter\\..*\\.(clean|smudge|process)$'],
    git,
  );
  const filters = new Map<string, 'encrypted' | 'filtered'>();
  // "filter.crypt.clean\ngit-crypt clean"
  for (const [setting, name = ''] of stdout.toString().matchAll(/filter\.(.*)\.\w+\n[^\0]+/g)) {
    if (HARMLESS.test(name) || filters.get(name) === 'encrypted') continue;
    filters.set(name, CIPHER.test(setting) ? 'encrypted' : 'filtered');
  }
  const found = new Map<string, 'encrypted' | 'filtered'>();
  if (filters.size === 0) return found;
  for (const { path, value } of await readAttributes(['check-attr', 'filter'], paths, git)) {
    const reason = filters.get(value);
    if (reason) found.set(path, reason);
  }
  return found;
}
