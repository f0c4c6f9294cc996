import type { DiffFile, OmittedFile, Workspace } from '@refute/core';

/** A change that git can find. */
export type GitChangeSpec =
  /** This branch's work, uncommitted too, against the default branch. */
  | { kind: 'branch' }
  /** The working tree against its merge base with `base`. */
  | { kind: 'base'; base: string }
  | { kind: 'staged' }
  /** `A..B`, `A...B` or one commit. */
  | { kind: 'revision'; revision: string };

export interface DiffSpec {
  kind: 'diff';
  /** Bytes, where there is a choice: a diff's files need not share an encoding. */
  diff: string | Uint8Array | DiffFile[];
  /** The commit that the diff leads to. If the clone has it, look-ups read it and not the checkout. */
  head?: string;
  /** The commit whose `.gitattributes` count, if the clone has it. */
  base?: string;
  /** The diff is known to be this repository's, whatever files it names. */
  belongs?: boolean;
}

export type ChangeSpec = GitChangeSpec | DiffSpec;

/** A change, ready to be planned and reviewed. */
export interface Change {
  /** With secrets masked. Empty when nothing changed. */
  files: DiffFile[];
  /** The `exclude` option of `planDiff`. */
  exclude: (path: string) => OmittedFile['reason'] | undefined;
  /** A few words, such as "staged changes". Never a commit's message. */
  title: string;
  /** The code after the change. There is none without a repository, or for another repository's diff. */
  workspace?: Workspace;
  /** The top of the working tree. A bare clone has none. */
  root?: string;
  gitDir?: string;
  /** The current branch, for changes that are not yet commits. */
  branch?: string;
  /** The name of what the branch is compared with. */
  base?: string;
  /**
   * Writes one side's files, unmasked and less the secret ones, into an empty folder: all, or one part of them.
   * It rejects once they take up more than `room` bytes. Set when `workspace` is.
   */
  writeFiles?: (
    side: 'before' | 'after',
    dir: string,
    part?: 'changed' | 'unchanged',
    room?: number,
  ) => Promise<void>;
}
