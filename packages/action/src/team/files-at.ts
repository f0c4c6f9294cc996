import { filesOfWorkspace, type TeamFiles } from '@refute/jobs';
import { openCommit } from '@refute/providers';
import type { GitHub } from '../github/client.js';
import { hostedFiles } from './hosted-files.js';

/** A commit's files: from the checkout's objects if it has them, else from GitHub. Never from the working tree. */
export async function filesAt(
  commit: string,
  checkout: string | undefined,
  github: GitHub,
): Promise<TeamFiles> {
  const local = checkout && (await openCommit(commit, { cwd: checkout, masked: false }));
  return local ? filesOfWorkspace(local) : hostedFiles(github, commit);
}
