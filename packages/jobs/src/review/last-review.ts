import {
  applyDismissals,
  dismissalOf,
  oneLine,
  RefuteError,
  type ReviewFinding,
  type ReviewReport,
} from '@refute/core';
import { tryGit } from '@refute/providers';
import type { JobContext } from '../run/context.js';
import { addDismissal, readDismissals } from '../team/dismissals.js';
import { filesOnDisk, topFolder } from '../team/team-files.js';
import { loadLastReview } from './memory-store.js';

const SHORTEST_PREFIX = 4;

/** The git folder of the repository that holds `cwd`. */
export async function gitFolder({ cwd, env }: JobContext): Promise<string> {
  const { code, stdout } = await tryGit(['rev-parse', '--absolute-git-dir'], { cwd, baseEnv: env });
  if (code !== 0)
    throw new RefuteError(
      'input',
      'There is no git repository here. Run it inside one, or name a saved report.',
    );
  return stdout.toString().trimEnd();
}

/** The last review of any kind, with what has been dismissed since. */
export async function lastReview(context: JobContext): Promise<ReviewReport> {
  const report = await loadLastReview(await gitFolder(context));
  const dismissals = await readDismissals(filesOnDisk(topFolder(context.cwd)));
  return dismissals.length > 0 ? applyDismissals(report, dismissals) : report;
}

/** The finding with this id, or the only one whose id starts so. */
export function findFinding({ findings }: ReviewReport, typed: string): ReviewFinding {
  const id = typed.trim().toLowerCase();
  const exact = findings.filter((finding) => finding.id === id);
  const starting = id.length < SHORTEST_PREFIX ? [] : findings.filter((finding) => finding.id.startsWith(id));
  const [found, ...others] = exact.length > 0 ? exact : starting;
  if (found && others.length === 0) return found;
  const known = findings.map((finding) => `\n  ${finding.id}  ${oneLine(finding.title, 70)}`).join('');
  throw new RefuteError(
    'input',
    `The review has no single finding "${oneLine(typed, 60)}". It has${known ? `:${known}` : ' none.'}`,
  );
}

/** Adds a finding to the team's list of those that it lives with. */
export function dismissFinding(finding: ReviewFinding, reason: string, { cwd }: JobContext): Promise<void> {
  if (!reason.trim()) throw new RefuteError('input', 'A dismissal needs a reason.');
  return addDismissal(topFolder(cwd), dismissalOf(finding, reason.trim()));
}
