import { isAssetPath } from '@refute/core';
import { type Content, type FileTree, isBelow, readEach } from './file-tree.js';

const MAX_CACHED_BYTES = 64 * 2 ** 20;

/**
 * A tree that does not change, whose searches read the files once and not every time: a review searches
 * often, and opening every file is most of what a search costs. A tree too large to hold is searched by git.
 */
export function withSearchCache(tree: FileTree): FileTree {
  let loaded: Promise<Map<string, Content> | undefined> | undefined;
  return {
    ...tree,
    async read(paths, maxBytes) {
      const contents = maxBytes === undefined ? await loaded : undefined;
      const held = paths.flatMap((path) => contents?.get(path) ?? []);
      return held.length === paths.length ? held : tree.read(paths, maxBytes);
    },
    async mayHold(text, scope) {
      if (scope === '') loaded ??= load(tree);
      const contents = await loaded;
      if (!contents) return tree.mayHold(text, scope);
      const query = Buffer.from(text);
      const paths: string[] = [];
      for (const [path, content] of contents) {
        if (isBelow(path, scope) && 'bytes' in content && content.bytes.includes(query)) paths.push(path);
      }
      return paths;
    },
  };
}

async function load(tree: FileTree): Promise<Map<string, Content> | undefined> {
  const paths = [...tree.files].filter((path) => !isAssetPath(path));
  const contents = new Map<string, Content>();
  let bytes = 0;
  for await (const [path, content] of readEach(tree, paths)) {
    contents.set(path, content);
    bytes += 'bytes' in content ? content.bytes.length : 0;
    // Giving up early, at the rate so far, spares reading what would be thrown away.
    const expected = (bytes / contents.size) * paths.length;
    if (bytes > MAX_CACHED_BYTES / 4 && expected > MAX_CACHED_BYTES) return undefined;
  }
  return contents;
}
