import { type Finding, RefuteError } from '@refute/core';
import { type GitWorkspace, openWorkspace, placeFindings } from '@refute/providers';
import type { Settings } from '../settings/index.js';
import { type JobContext, pathFrom } from './context.js';

export function notARepository(dir: string): RefuteError {
  return new RefuteError(
    'input',
    (name) => `${dir} is not in a git repository. Give ${name('repo')} a folder that is.`,
    {
      setting: 'repo',
    },
  );
}

/** The repository that holds a folder, if one does. */
export function repositoryAt(dir: string, context: JobContext): Promise<GitWorkspace | undefined> {
  return openWorkspace(pathFrom(context, dir), { env: context.env });
}

/** The repository that `repo` names, which must be one. */
export async function namedRepository(
  { repo }: Settings,
  context: JobContext,
): Promise<GitWorkspace | undefined> {
  if (!repo) return undefined;
  const workspace = await repositoryAt(repo, context);
  if (!workspace) throw notARepository(repo);
  return workspace;
}

/** The findings, with their paths from the repository's top. */
export async function placedIn(
  workspace: GitWorkspace | undefined,
  findings: Finding[],
  { onNotice }: JobContext,
): Promise<Finding[]> {
  return workspace ? placeFindings(findings, workspace, onNotice) : findings;
}
