import { setImmediate } from 'node:timers/promises';
import { isAssetPath } from '@refute/core';
import { type Content, type FileTree, isBelow, readEach } from './file-tree.js';
import { mayHoldAll, runsOf, type Sketch, sketchOf } from './sketch.js';

const MAX_HELD_BYTES = 40 * 2 ** 20;
/** The sketches take an eighth of it. */
const MAX_SKETCHED_BYTES = 512 * 2 ** 20;
const FILES_BETWEEN_PAUSES = 64;

interface SketchedFile {
  path: string;
  sketch: Sketch;
}

interface Index {
  sketches: SketchedFile[];
  /** The files themselves, if they are small enough, since a read may cost a process. */
  held?: Map<string, Content>;
}

/**
 * A tree that does not change, whose searches read all files once and then only the likely ones: a review
 * searches often, and opening every file is most of what a search costs. Git searches a tree too large for that.
 */
export function withSearchIndex(tree: FileTree): FileTree {
  let indexed: Promise<Index | undefined> | undefined;
  return {
    ...tree,
    async read(paths, maxBytes) {
      const index = maxBytes === undefined ? await indexed : undefined;
      const held = paths.flatMap((path) => index?.held?.get(path) ?? []);
      return held.length === paths.length ? held : tree.read(paths, maxBytes);
    },
    async mayHold(text, scope) {
      const runs = runsOf(text);
      if (runs.length === 0) return tree.mayHold(text, scope);
      if (scope === '') indexed ??= buildIndex(tree);
      const index = await indexed;
      if (!index) return tree.mayHold(text, scope);
      return index.sketches
        .filter(({ path, sketch }) => mayHoldAll(sketch, runs) && isBelow(path, scope))
        .map(({ path }) => path);
    },
  };
}

async function buildIndex(tree: FileTree): Promise<Index | undefined> {
  const paths = [...tree.files].filter((path) => !isAssetPath(path));
  let held: Index['held'] = new Map();
  let [files, bytes, hasGivenUp] = [0, 0, false];
  // Judging early, at the rate so far, spares reading and keeping what would be thrown away.
  const willExceed = (limit: number): boolean => bytes > limit / 4 && (bytes / files) * paths.length > limit;

  const sketchPart = async (part: string[]): Promise<SketchedFile[]> => {
    const sketches: SketchedFile[] = [];
    for await (const [path, content] of readEach(tree, part)) {
      if (++files % FILES_BETWEEN_PAUSES === 0) await setImmediate();
      if ('problem' in content) continue;
      bytes += content.bytes.length;
      hasGivenUp ||= willExceed(MAX_SKETCHED_BYTES);
      if (hasGivenUp) break;
      held = willExceed(MAX_HELD_BYTES) ? undefined : held?.set(path, content);
      sketches.push({ path, sketch: sketchOf(content.bytes) });
    }
    return sketches;
  };
  // Git unpacks one half's files while the other's are sketched, as long as the pauses take in its output.
  const half = paths.length >> 1;
  const parts = await Promise.all([paths.slice(0, half), paths.slice(half)].map(sketchPart));
  return hasGivenUp ? undefined : { sketches: parts.flat(), held };
}
