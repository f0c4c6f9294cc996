import type { LLMClient, Speaker } from '../llm/client.js';
import type { Run, RunOptions } from '../run/run.js';
import type { DiffFile, FileStat } from '../targets/diff/diff-file.js';
import { parseDiff } from '../targets/diff/parse-diff.js';
import type { AdversarializeReport, AdversarializeRole } from './adversarialize-report.js';
import type { Worktree } from './worktree.js';

export interface AdversarializeOptions extends RunOptions {
  worktree: Worktree;
  /** For every role that has none of its own. Passed to the client as it is. */
  model?: string;
  roles?: Partial<Record<AdversarializeRole, string>>;
  /** By model: clients that edit the worktree with tools of their own. Only the two writers use them. */
  agents?: ReadonlyMap<string, LLMClient>;
  /** Background for the worker. */
  context?: ReadonlyArray<{ name: string; text: string }>;
  /** A shell line that prepares the worktree. */
  setup?: string;
  /** A shell line that tests the work, after each writer. */
  check?: string;
  /** Whether to change the user's files, if the run ends well. */
  apply?: boolean;
  /** The smallest context among the models, which bounds how much diff is shown at once. */
  contextTokens?: number;
}

/** What the steps of one run share. They fill in `report` as they go, so that a failure loses nothing. */
export interface Context extends Omit<AdversarializeOptions, 'model' | 'roles'> {
  run: Run;
  report: AdversarializeReport;
  /** Whether a writer tried a change that was refused or undone, and did not mend it. */
  hasRefusal?: boolean;
}

/** `setup` and `check` speak too, with no model. */
export function speakerOf({ report }: Context, role: AdversarializeRole | 'setup' | 'check'): Speaker {
  return { target: 0, role, model: role === 'setup' || role === 'check' ? '' : report.models[role] };
}

export function say(
  context: Context,
  role: Parameters<typeof speakerOf>[1],
  turn: { text: string; verdict?: string; round?: number },
): void {
  context.run.emit({ type: 'turn', speaker: speakerOf(context, role), ...turn });
}

export function note({ report }: Context, text: string): void {
  if (!report.notes.includes(text)) report.notes.push(text);
}

export function noteRefusal(context: Context, text: string): void {
  context.hasRefusal = true;
  note(context, text);
}

export async function snapshot(context: Context): Promise<string> {
  const { id, refused } = await context.worktree.snapshot();
  for (const path of refused)
    noteRefusal(context, `A change to ${path} was undone: that file may hold secrets.`);
  return id;
}

export async function changesSince(
  context: Context,
  from: string,
  contextLines?: number,
): Promise<DiffFile[]> {
  const diff = await context.worktree.diff(from, await snapshot(context), contextLines);
  return diff ? parseDiff(diff) : [];
}

export const statsOf = (changes: readonly DiffFile[]): FileStat[] =>
  changes.map(({ path, added, removed }) => ({ path, added, removed }));
