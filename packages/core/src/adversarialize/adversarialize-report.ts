import type { RunSummary } from '../run-summary.js';
import type { FileStat, OmittedFile } from '../targets/diff/diff-file.js';
import type { Finding } from '../targets/findings/finding.js';
import type { Location } from '../targets/target.js';
import type { CommandResult } from './worktree.js';

export const ADVERSARIALIZE_ROLES = ['worker', 'adversary', 'judge', 'reconciler'] as const;
export type AdversarializeRole = (typeof ADVERSARIALIZE_ROLES)[number];

/** What a writer says that it did, and the files that it really changed. */
export interface Work {
  report: string;
  files: FileStat[];
}

export interface JudgedFinding {
  id: string;
  location: Location | null;
  problem: string;
  fix: string;
  /** Only `accepted` reaches the reconciler. A `question` is about the task itself, and is for the user. */
  ruling: 'accepted' | 'rejected' | 'question' | 'unresolved';
  reason: string;
}

/** A change by the reconciler that was not shown to serve an accepted finding. */
export interface Extra {
  path: string;
  diff: string;
  reason: string;
  /** `withdrawn` by the reconciler, `reverted` by refute, or `kept` because the judge could not tell. */
  fate: 'withdrawn' | 'reverted' | 'kept';
}

export interface CheckResult extends CommandResult {
  after: 'worker' | 'reconciler';
  command: string;
}

export interface AdversarializeReport extends RunSummary {
  schemaVersion: 1;
  command: 'adversarialize';
  /** `failed`: a step could not be done, and `error` says which. */
  outcome: 'done' | 'check-failed' | 'failed';
  error: string | null;
  task: string;
  worker: Work | null;
  /** Whether the adversary got through the work. If not, an empty `findings` means nothing. */
  reviewed: boolean;
  findings: JudgedFinding[];
  questions: string[];
  reconciler: (Work & { extras: Extra[] }) | null;
  checks: CheckResult[];
  /** Changed files that the adversary was not shown. */
  omitted: OmittedFile[];
  /** Caps that were reached, and edits that were refused. */
  notes: string[];
  /** All the work, finished or not. `file` is where it was saved. */
  patch: { text: string; files: FileStat[]; file: string | null; applied: boolean };
  models: Record<AdversarializeRole, string>;
}

/** The findings on the work that the judge did not reject. */
export function adversarializeStanding({ findings }: AdversarializeReport): Finding[] {
  return findings
    .filter(({ ruling }) => ruling === 'accepted' || ruling === 'unresolved')
    .map(({ problem, fix, location }) => ({
      title: problem,
      description: fix && `Suggested fix: ${fix}`,
      location: location ?? undefined,
    }));
}
