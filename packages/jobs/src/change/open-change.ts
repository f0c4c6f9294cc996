import { type DiffFile, type OmittedFile, planDiff } from '@refute/core';
import { type Change, type ChangeSpec, diffExclusions, readChange } from '@refute/providers';
import { type JobContext, pathFrom } from '../run/context.js';
import { notARepository } from '../run/repository.js';
import type { Settings } from '../settings/index.js';

/** A diff from a code host, which may have kept parts of it back. */
export interface HostedDiff {
  files: DiffFile[];
  /** The commit whose `.gitattributes` count. */
  base: string;
  /** The commit that the diff leads to. If the clone has it, look-ups read it and not the checkout. */
  head?: string;
  /** The files that came without their content. They go unread, which bars a pass. */
  withheld?: ReadonlySet<string>;
  /** Stands for the files that were not even listed. */
  unlisted?: OmittedFile[];
}

/** Every way to name a change. `base` is the working tree against a ref; `branch` takes the default branch for it. */
export type ChangeInput =
  | { diff: string | Uint8Array }
  | { base: string }
  | { branch: true }
  | { staged: true }
  | { revision: string }
  | { hosted: HostedDiff };

type Exclusion = Change['exclude'];

export interface OpenedChange extends Change {
  /** The stand-ins among `files` for those that a host did not list. */
  unlisted?: OmittedFile[];
}

function specOf(input: ChangeInput, belongs: boolean): ChangeSpec {
  if ('diff' in input) return { kind: 'diff', diff: input.diff, belongs };
  if ('base' in input) return { kind: 'base', base: input.base };
  if ('revision' in input) return { kind: 'revision', revision: input.revision };
  if ('hosted' in input) return { kind: 'diff', diff: input.hosted.files, head: input.hosted.head, belongs };
  return { kind: 'staged' in input ? 'staged' : 'branch' };
}

/** A host's checkout is a merge commit, so its `.gitattributes` are the change's to write: only the base's count. */
async function hostedChange(change: Change, hosted: HostedDiff, { env }: JobContext): Promise<OpenedChange> {
  const { files, root: cwd } = change;
  const { base, withheld = new Set(), unlisted = [] } = hosted;
  // A shallow checkout lacks the base. The files that the change leaves alone are the base's all the same,
  // and without `base` only those are read; but which they are is known only from a whole list.
  const marked = await diffExclusions(files, { cwd, base, env }).catch(() =>
    diffExclusions(files, { cwd: unlisted.length === 0 ? cwd : undefined, env }),
  );
  // What the host withheld is unread for `size`, unless it would be dropped anyway.
  const empty = files.filter(({ path }) => withheld.has(path));
  const dropped = planDiff(empty, { exclude: marked }).omitted;
  const reasons = new Map([...dropped, ...unlisted].map(({ path, reason }) => [path, reason]));
  return {
    ...change,
    unlisted,
    files: [...unlisted.map(({ reason, ...file }) => ({ ...file, hunks: [], hidden: reason })), ...files],
    exclude: (path) => reasons.get(path) ?? (withheld.has(path) ? 'size' : marked(path)),
  };
}

/** Reads a change, with its secrets masked, and the code that it leads to. */
export async function openChange(
  input: ChangeInput,
  { repo }: Settings,
  context: JobContext,
): Promise<OpenedChange> {
  const { env, signal, onNotice } = context;
  const cwd = pathFrom(context, repo || '.');
  const change = await readChange(specOf(input, Boolean(repo)), { cwd, env, signal, onNotice });
  if (repo && !change.gitDir) throw notARepository(repo);
  if (!('hosted' in input)) return repo === false ? { ...change, workspace: undefined } : change;
  // A runner's folder may itself lie inside some repository, so only one that was named counts.
  const { files, exclude, title } = change;
  return hostedChange(repo ? change : { files, exclude, title }, input.hosted, context);
}

/** How the settings have a change split into parts, and what is left out. */
export async function planOptions(
  change: OpenedChange,
  { ignore, maxDiffBytes, maxParts }: Settings,
): Promise<{ exclude: Exclusion; maxBytes?: number; maxParts?: number }> {
  const ignored = await diffExclusions(change.files, { ignore });
  // No glob can tell that the files which a host did not list are to be ignored.
  const unlisted = new Set(change.unlisted?.map(({ path }) => path));
  const exclude: Exclusion = (path) =>
    (unlisted.has(path) ? undefined : ignored(path)) ?? change.exclude(path);
  return { exclude, maxBytes: maxDiffBytes, maxParts };
}
