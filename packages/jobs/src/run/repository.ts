import { RefuteError } from '@refute/core';
import { type GitWorkspace, openWorkspace } from '@refute/providers';
import type { Settings } from '../settings/index.js';
import { type JobContext, pathFrom } from './context.js';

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
  if (workspace) return workspace;
  throw new RefuteError(
    'input',
    (name) => `${repo} is not in a git repository. Give ${name('repo')} a folder that is.`,
    { setting: 'repo' },
  );
}
