import { type DiffFile, type OmittedFile, type PanelPlan, parseDiff, planDiff } from '@refute/core';
import { diffAgainstBase, diffExclusions, type GitWorkspace } from '@refute/providers';
import { type JobContext, pathFrom } from '../run/context.js';
import { namedRepository, repositoryAt } from '../run/repository.js';
import type { Settings } from '../settings/index.js';

/** Enough of a diff's files to tell whether it belongs to a repository. */
const FILES_TO_SAMPLE = 20;

/** A diff from a code host, which may have kept parts of it back. */
export interface HostedDiff {
  files: DiffFile[];
  /** The commit whose `.gitattributes` count. */
  base: string;
  /** The files that came without their content. They go unread, which bars a pass. */
  withheld?: ReadonlySet<string>;
  /** Stands for the files that were not even listed. */
  unlisted?: OmittedFile[];
}

/** A diff's text, the working tree against a ref, or what a code host gave. */
export type DiffInput = { diff: string } | { base: string } | { hosted: HostedDiff };

type Exclusion = (path: string) => OmittedFile['reason'] | undefined;

export interface PlannedInput {
  /** The parts of a diff depend on the model's context, which is known only later. */
  plan(contextTokens?: number): PanelPlan;
  workspace?: GitWorkspace;
}

/** The current repository, if it holds at least half of the diff's files. */
async function repositoryOf(files: DiffFile[], context: JobContext): Promise<GitWorkspace | undefined> {
  const workspace = await repositoryAt('.', context);
  if (!workspace) return undefined;
  const sample = files.filter(({ hunks }) => hunks.length > 0).slice(0, FILES_TO_SAMPLE);
  const reads = await Promise.allSettled(sample.map(({ path }) => workspace.read(path)));
  const found = reads.filter(({ status }) => status === 'fulfilled');
  return found.length * 2 >= sample.length ? workspace : undefined;
}

/** A host's checkout is a merge commit, so its `.gitattributes` are the change's to write: only the base's count. */
export async function hostedExclusions(
  diff: HostedDiff,
  { ignore }: Settings,
  cwd?: string,
): Promise<Exclusion> {
  const { files, base, withheld = new Set(), unlisted = [] } = diff;
  // A shallow checkout lacks the base. The files that the change leaves alone are the base's all the same,
  // and without `base` only those are read; but which they are is known only from a whole list.
  const exclude = await diffExclusions(files, { ignore, cwd, base }).catch(() =>
    diffExclusions(files, { ignore, cwd: unlisted.length === 0 ? cwd : undefined }),
  );
  // What the host withheld is unread for `size`, unless it would be dropped anyway.
  const empty = files.filter(({ path }) => withheld.has(path));
  const reasons = new Map(planDiff(empty, { exclude }).omitted.map(({ path, reason }) => [path, reason]));
  return (path) => (withheld.has(path) ? (reasons.get(path) ?? 'size') : exclude(path));
}

/** Reads a change for the panel, and finds the repository that it belongs to. */
export async function planChange(
  input: DiffInput,
  settings: Settings,
  context: JobContext,
): Promise<PlannedInput> {
  const { repo, ignore, maxDiffBytes: maxBytes, maxParts } = settings;
  const named = await namedRepository(settings, context);
  const planned = (
    files: DiffFile[],
    exclude: Exclusion,
    home?: GitWorkspace,
    unlisted: OmittedFile[] = [],
  ): PlannedInput => ({
    workspace: repo === false ? undefined : home,
    plan(contextTokens) {
      const plan = planDiff(files, { maxBytes, maxParts, exclude, contextTokens });
      return { ...plan, omitted: [...unlisted, ...plan.omitted] };
    },
  });

  if ('hosted' in input) {
    const { hosted } = input;
    return planned(
      hosted.files,
      await hostedExclusions(hosted, settings, named?.root),
      named,
      hosted.unlisted,
    );
  }
  if ('diff' in input) {
    const files = parseDiff(input.diff);
    const home = named ?? (await repositoryOf(files, context));
    return planned(files, await diffExclusions(files, { ignore, cwd: home?.root }), home);
  }
  const { base } = input;
  const { signal, onNotice } = context;
  const text = await diffAgainstBase(base, { cwd: named?.root ?? pathFrom(context, '.'), signal, onNotice });
  const files = text === '' ? [] : parseDiff(text);
  const home = named ?? (await repositoryAt('.', context));
  return planned(files, await diffExclusions(files, { ignore, cwd: home?.root, base }), home);
}
