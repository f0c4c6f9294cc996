import { join } from 'node:path';
import { type FileTree, foldersOf, isBelow } from './file-tree.js';
import { findSubmodule, type Repository } from './find-repository.js';
import { type Entry, SUBMODULE_MODE } from './list-entries.js';
import { within } from './locate.js';

type OpenTree = (submodule: Repository, commit: string) => Promise<FileTree | undefined>;

/** A tree with the files of its fetched submodules in their places. */
export async function withSubmodules(
  tree: FileTree,
  entries: ReadonlyMap<string, Entry>,
  repository: Repository,
  open: OpenTree,
): Promise<FileTree> {
  const mounted = new Map<string, FileTree>();
  const unfetched: string[] = [];
  for (const [path, { mode, id }] of entries) {
    if (mode !== SUBMODULE_MODE) continue;
    const submodule = await findSubmodule(repository, path);
    const inner = submodule && (await open(submodule, id));
    if (inner) mounted.set(path, inner);
    else unfetched.push(path);
  }
  return mounted.size === 0 ? { ...tree, unfetched } : mount({ ...tree, unfetched }, mounted);
}

function mount(outer: FileTree, mounted: ReadonlyMap<string, FileTree>): FileTree {
  const inner = [...mounted];
  const gather = (pick: (tree: FileTree) => Iterable<string>): string[] => [
    ...pick(outer),
    ...inner.flatMap(([folder, tree]) => [...pick(tree)].map((path) => `${folder}/${path}`)),
  ];
  const files = new Set(gather((tree) => tree.files).filter((path) => !mounted.has(path)));
  /** The tree that holds a path, and the path within it. */
  const owner = (path: string): [FileTree, string] => {
    const found = inner.find(([folder]) => path === folder || isBelow(path, folder));
    return found ? [found[1], path.slice(found[0].length + 1)] : [outer, path];
  };

  return {
    root: outer.root,
    files,
    folders: foldersOf(files),
    unfetched: gather((tree) => tree.unfetched),
    realPath(absolute) {
      const written = within(outer.root, absolute);
      const [tree, path] = owner(written ?? '');
      return tree.realPath(written === undefined ? absolute : join(tree.root, path));
    },
    async read(paths, maxBytes) {
      const owners = paths.map(owner);
      const contents = new Array(paths.length);
      for (const tree of new Set(owners.map(([holder]) => holder))) {
        const own = owners.flatMap(([holder, path], at) => (holder === tree ? { path, at } : []));
        const read = await tree.read(
          own.map(({ path }) => path),
          maxBytes,
        );
        for (const [index, { at }] of own.entries()) contents[at] = read[index];
      }
      return contents;
    },
    async mayHold(text, scope) {
      const [holder, rest] = owner(scope);
      const found = holder === outer ? await outer.mayHold(text, scope) : [];
      for (const [folder, tree] of inner) {
        if (tree !== holder && !isBelow(folder, scope)) continue;
        for (const path of await tree.mayHold(text, tree === holder ? rest : ''))
          found.push(`${folder}/${path}`);
      }
      return found;
    },
  };
}
