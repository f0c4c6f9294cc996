import type { Workspace } from '../evidence/workspace.js';
import type { DiffFile } from '../targets/diff/diff-file.js';

/** One flat shape for all three actions, since not every provider takes a union in a schema. */
export interface Edit {
  action: 'replace' | 'write' | 'delete';
  path: string;
  /** For `replace`: text that occurs once in the file. */
  oldText: string;
  /** What takes its place, or for `write` the whole file. */
  newText: string;
}

export interface CommandResult {
  /** Null when it was killed, or ran out of time. */
  exitCode: number | null;
  /** The end of what it printed. */
  output: string;
}

export interface Snapshot {
  id: string;
  /** Files that no writer may change, and that were put back. */
  refused: string[];
}

/** A scratch copy of the user's files. Only `apply` reaches the real ones. */
export interface Worktree {
  workspace: Workspace;
  /** The folder that the user is in; '' at the root. */
  folder: string;
  /** Rejects, in words for the model, when the edit is refused. */
  edit(edit: Edit): Promise<void>;
  /** Records the files as they are, less those that commands left. */
  snapshot(): Promise<Snapshot>;
  /** A unified diff between two snapshots, without renames; '' when they are the same. */
  diff(from: string, to: string, contextLines?: number): Promise<string>;
  /** Undoes these changes of a `diff` from `from` with no context. With no hunks, the whole file goes back. */
  revert(from: string, changes: ReadonlyArray<Pick<DiffFile, 'path' | 'hunks'>>): Promise<void>;
  /** Runs a shell line of the user's. What it does to recorded files is undone, unless `keep` is set. */
  run(command: string, options: { keep?: boolean; signal?: AbortSignal }): Promise<CommandResult>;
  /** The patch between two snapshots, as `git apply` takes it. */
  patch(from: string, to: string): Promise<string>;
  /** Stores that patch where it outlives the worktree, and says where. Null when there was no need. */
  save(from: string, to: string): Promise<string | null>;
  /** Changes the user's files by all of that patch, or rejects having changed none. */
  apply(from: string, to: string): Promise<void>;
}
