import { join, posix } from 'node:path';
import type { DiffFile } from '@refute/core';
import { applyHunks } from './apply-hunks.js';
import { type Content, type FileTree, foldersOf, isBelow } from './file-tree.js';
import { within } from './locate.js';
import { isInside } from './read-attributes.js';
import { sourceText } from './source-text.js';

const NOT_SHOWN = { problem: 'is changed in a way that the diff does not show' };
const DIVERGED = {
  problem: 'fits neither side of the diff in this checkout, so only its lines in the diff are known',
};

/** Whether most of a diff's files have a place in the tree, on one side of the change or the other. */
export function belongsTo(tree: FileTree, files: readonly DiffFile[]): boolean {
  const edited = files.filter(({ status }) => status !== 'added' && status !== 'deleted');
  const isThere = ({ path, oldPath = path }: DiffFile): boolean =>
    tree.files.has(path) || tree.files.has(oldPath);
  if (edited.length > 0) return edited.filter(isThere).length * 2 >= edited.length;
  // A diff that only adds and deletes can be told by its folders at most.
  return files.some(({ path }) => !path.includes('/') || tree.folders.has(path.replace(/\/.*/s, '')));
}

/** A checkout as it is after a diff, whichever side of it each file is on. */
export function patchedTree(checkout: FileTree, diff: readonly DiffFile[]): FileTree {
  const { root } = checkout;
  const sections = new Map<string, DiffFile[]>();
  const files = new Set(checkout.files);
  for (const file of diff.filter(({ path }) => isInside(path))) {
    if (file.status === 'renamed') files.delete(file.oldPath ?? '');
    sections.set(file.path, [...(sections.get(file.path) ?? []), file]);
  }
  for (const [path, own] of sections) {
    if (own.at(-1)?.status === 'deleted') files.delete(path);
    else if (!checkout.folders.has(path)) files.add(path);
  }
  const folders = foldersOf(files);
  const changed = [...sections.keys()].filter((path) => files.has(path));

  const patched = new Map<string, Promise<Content>>();
  const patch = (path: string, own: DiffFile[]): Promise<Content> => {
    const content = patched.get(path) ?? patchFile(checkout, path, own);
    patched.set(path, content);
    return content;
  };

  return {
    ...checkout,
    files,
    folders,
    realPath(absolute) {
      const written = within(root, absolute);
      if (written !== undefined && (sections.has(written) ? files : folders).has(written))
        return join(root, written);
      const real = checkout.realPath(absolute);
      const path = real === undefined ? undefined : within(root, real);
      const wasThere = path !== undefined && (checkout.files.has(path) || checkout.folders.has(path));
      return wasThere && !files.has(path) && !folders.has(path) ? undefined : real;
    },
    async read(paths, maxBytes) {
      const contents = await checkout.read(paths, maxBytes);
      for (const [at, path] of paths.entries()) {
        const own = sections.get(path);
        if (own) contents[at] = await patch(path, own);
      }
      return contents;
    },
    async mayHold(text, scope) {
      const found = checkout.folders.has(scope) ? await checkout.mayHold(text, scope) : [];
      return [
        ...found.filter((path) => !sections.has(path)),
        ...changed.filter((path) => isBelow(path, scope)),
      ];
    },
  };
}

async function patchFile(checkout: FileTree, path: string, sections: DiffFile[]): Promise<Content> {
  if (sections.some(({ hidden }) => hidden)) return NOT_SHOWN;
  const note = sections.flatMap(({ notes = [] }) => notes).join('\n');
  const newMode = /new (file )?mode 100755/.test(note) ? 'executable' : undefined;
  if (sections[0]?.status === 'added') return applyAll('', sections, newMode ?? 'file') ?? DIVERGED;

  let problem = DIVERGED;
  for (const source of new Set([...sections.flatMap(({ oldPath }) => oldPath ?? []), path])) {
    // A folder on the way may be a link that leads out of the repository.
    const folder = join(checkout.root, posix.dirname(source));
    if (!checkout.files.has(source) || checkout.realPath(folder) !== folder) continue;
    const [content = DIVERGED] = await checkout.read([source]);
    if ('problem' in content) {
      problem = content;
      continue;
    }
    if (sections.every(({ hunks }) => hunks.length === 0)) return content;
    const text = await sourceText(content.bytes);
    const mode = newMode ?? content.mode;
    // A mail's commits come oldest first, and a log's newest first.
    const applied = applyAll(text, sections, mode) ?? applyAll(text, sections.toReversed(), mode);
    if (applied) return applied;
  }
  return problem;
}

function applyAll(
  start: string,
  sections: DiffFile[],
  mode: 'file' | 'executable' | 'link',
): Content | undefined {
  let text: string | undefined = start;
  for (const { hunks, status } of sections) {
    if (text !== undefined) text = applyHunks(status === 'added' ? '' : text, hunks);
  }
  return text === undefined ? undefined : { bytes: Buffer.from(text), mode };
}
