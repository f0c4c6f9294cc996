import { existsSync, realpathSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { RefuteError, type Workspace } from '@refute/core';
import { type Change, runGit } from '@refute/providers';
import { type JobContext, pathFrom } from '../run/context.js';
import type { Settings } from '../settings/index.js';

const CACHED_REPLY = /^[0-9a-f]{32,}\b/;

/** The untracked files at or below these paths, from the repository's top. */
async function untracked(
  root: string,
  paths: Array<string | undefined>,
  context: JobContext,
): Promise<string[]> {
  const inside = paths
    .flatMap((path) => (path && path !== '-' ? pathFrom(context, path) : []))
    .filter((path) => existsSync(path))
    .map((path) => relative(root, realpathSync(path)) || '.')
    .filter((path) => path.split(sep)[0] !== '..');
  if (inside.length === 0) return [];
  const args = ['--literal-pathspecs', 'ls-files', '--others', '--exclude-standard', '-z', '--', ...inside];
  return (await runGit(args, { cwd: root, baseEnv: context.env })).split('\0').filter(Boolean);
}

function hiding(hidden: ReadonlySet<string>, workspace: Workspace): Workspace {
  return {
    async read(path) {
      const file = await workspace.read(path);
      if (hidden.has(file.path)) throw new RefuteError('input', `${file.path} is not part of the code.`);
      return file;
    },
    search: async (text, path) =>
      (await workspace.search(text, path)).filter(({ file }) => !hidden.has(file)),
    list: (path) => workspace.list(path),
  };
}

/**
 * A review's own summary, report and cache may lie untracked in the working tree. They are no part of the change:
 * refuters would read the author's words, and each run would review the one before it.
 */
export async function withoutOwnFiles<Opened extends Change>(
  change: Opened,
  { summary, output, batchIn, batchOut, cache }: Settings,
  context: JobContext,
): Promise<Opened> {
  const { root, files, workspace } = change;
  if (!root) return change;
  const named = await untracked(
    root,
    [summary, output, output && `${output}.previous`, batchIn, batchOut],
    context,
  );
  const cached = (await untracked(root, [cache], context)).filter((path) =>
    CACHED_REPLY.test(posix.basename(path)),
  );
  const own = new Set([...named, ...cached]);
  if (own.size === 0) return change;
  return {
    ...change,
    files: files.filter(({ path }) => !own.has(path)),
    workspace: workspace && hiding(own, workspace),
  };
}
