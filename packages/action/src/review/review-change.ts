import { count, type OmittedFile, type PanelPlan, planDiff, runPanels, skipPanel } from '@refute/core';
import { diffExclusions } from '@refute/providers';
import { type Diff, fetchDiff } from '../github/fetch-diff.js';
import type { Change } from '../trigger.js';
import { type Job, openCheckout, withModels } from './job.js';
import type { Review } from './result.js';

type Exclude = (path: string) => OmittedFile['reason'] | undefined;

/** The checkout is a merge commit, so its `.gitattributes` are the pull request's to write. */
async function baseExclusions(diff: Diff, base: string, ignore: string[], cwd?: string): Promise<Exclude> {
  // A shallow checkout lacks the base. The files that the change leaves alone are the base's all the same,
  // and without `base` only those are read; but which they are is known only from a whole list.
  return diffExclusions(diff.files, { ignore, cwd, base }).catch(() =>
    diffExclusions(diff.files, { ignore, cwd: diff.unlisted === 0 ? cwd : undefined }),
  );
}

/** What GitHub withheld is unread for `size`, which bars survival, unless it would be dropped anyway. */
function withWithheld({ files, withheld }: Diff, exclude: Exclude): Exclude {
  const { omitted } = planDiff(
    files.filter(({ path }) => withheld.has(path)),
    { exclude },
  );
  const reasons = new Map(omitted.map(({ path, reason }) => [path, reason]));
  return (path) => (withheld.has(path) ? (reasons.get(path) ?? 'size') : exclude(path));
}

function unlistedFiles({ unlisted }: Diff): OmittedFile[] {
  if (unlisted === 0) return [];
  const files = unlisted === 'unknown' ? 'any more files' : count(unlisted, 'more file');
  return [{ path: `(${files} that GitHub does not list)`, added: 0, removed: 0, reason: 'size' }];
}

/** Puts the change before the panel. */
export async function reviewChange(change: Change, job: Job): Promise<Review> {
  const { lenses, threshold, ignore, maxDiffBytes, concurrency } = job.inputs;
  const diff = await fetchDiff(job.github, change);
  const workspace = await openCheckout(job.inputs.workspace);
  const exclude = withWithheld(diff, await baseExclusions(diff, change.base, ignore, workspace?.root));
  const plan = (contextTokens?: number): PanelPlan => {
    const { targets, omitted } = planDiff(diff.files, { maxBytes: maxDiffBytes, exclude, contextTokens });
    return { targets, omitted: [...unlistedFiles(diff), ...omitted] };
  };

  const draft = plan();
  if (draft.targets.length === 0) return { report: skipPanel(draft), files: diff.files };
  const panel = { lenses, threshold, concurrency, workspace, models: job.choice.models, examine: true };
  const report = await withModels(job, (client, contextTokens) =>
    runPanels(client, contextTokens ? plan(contextTokens) : draft, panel),
  );
  return { report, files: diff.files };
}
