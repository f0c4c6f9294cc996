import { type GitOptions, gitFailure, runGit, tryGit } from './run-git.js';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';

/** What git records for a path. */
export interface Entry {
  mode: string;
  id: string;
}

/** The entries of a commit or a tree, or of the index when there is none. */
export function listEntries(tree: string | undefined, git: GitOptions): Promise<Map<string, Entry>> {
  return readEntries(
    tree ? ['ls-tree', '-r', '-z', '--full-tree', tree] : ['ls-files', '--stage', '-z'],
    git,
  );
}

/** The commit of each submodule in a commit or a tree. */
export async function listSubmodules(
  tree: string,
  git: GitOptions,
): Promise<[path: string, commit: string][]> {
  const folders = await readEntries(['ls-tree', '-r', '-d', '-z', '--full-tree', tree], git);
  return [...folders].filter(([, { mode }]) => mode === SUBMODULE_MODE).map(([path, { id }]) => [path, id]);
}

async function readEntries(args: string[], git: GitOptions): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  // "100644 blob 8ab686e\tsrc/a.ts" in a tree, and "100644 8ab686e 0\tsrc/a.ts" in the index.
  for (const [, mode = '', id = '', path = ''] of (await runGit(args, git)).matchAll(
    /(\d+) (?:blob |commit |tree )?(\w+)[ \d]*\t([^\0]+)\0/g,
  )) {
    entries.set(path, { mode, id });
  }
  return entries;
}

/** The tracked files below `scope` that hold `text`. `where` is a commit, `--cached`, or nothing for the disk. */
export async function grepFiles(
  text: string,
  scope: string,
  where: string[],
  git: GitOptions,
): Promise<string[]> {
  const grep = ['--literal-pathspecs', 'grep', '--no-color', '--no-recurse-submodules', '-lzF', '-f', '-'];
  const args = [...grep, ...where, '--', scope || '.'];
  const result = await tryGit(args, { ...git, input: text });
  // Exit code 1 means no match.
  if (result.code !== 0 && result.code !== 1) throw gitFailure(args, result);
  const prefix = `${where[0]}:`;
  const names = result.stdout.toString().split('\0').slice(0, -1);
  return names.map((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : name));
}
