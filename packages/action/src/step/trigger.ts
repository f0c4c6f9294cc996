import { context } from '@actions/github';
import { RefuteError } from '@refute/core';

const DEPENDABOT = 'dependabot[bot]';

/** The commits to review. */
export interface Revision {
  base: string;
  head: string;
  /** Its number. A merge group has none. */
  pull?: number;
  /** The number of the pull request that a merge group adds. */
  queuedPull?: number;
  /** Whether it is a pull request from a branch of the repository itself. */
  isOwn?: boolean;
  /** For the one refuter that checks it. The others never see it: being told that a change is fine hides its bugs. */
  description?: string;
}

export interface Trigger {
  /** Absent on an event that is about no change, such as a schedule. */
  revision?: Revision;
  /** Whether GitHub keeps the repository's secrets from such a run. */
  withoutSecrets: boolean;
}

export function isThisRepository(source?: { full_name?: string } | null): boolean {
  const { owner, repo } = context.repo;
  return source?.full_name?.toLowerCase() === `${owner}/${repo}`.toLowerCase();
}

export function readTrigger(): Trigger {
  const { pull_request: pull, merge_group: group } = context.payload;
  if (pull) {
    const isOwn = isThisRepository(pull.head.repo);
    // The repository of a deleted fork is null.
    const isFork = !isOwn && pull.head.repo !== undefined;
    return {
      revision: {
        base: pull.base.sha,
        head: pull.head.sha,
        pull: pull.number,
        isOwn,
        description: pull.body ?? '',
      },
      withoutSecrets: isFork || [pull.user?.login, context.actor].includes(DEPENDABOT),
    };
  }
  if (!group) return { withoutSecrets: false };
  // refs/heads/gh-readonly-queue/main/pr-7-COMMIT
  const queuedPull = Number(/\/pr-(\d+)-\w+$/.exec(group.head_ref)?.[1]) || undefined;
  return { revision: { base: group.base_sha, head: group.head_sha, queuedPull }, withoutSecrets: false };
}

export function noChange(): RefuteError {
  return new RefuteError(
    'input',
    `The event "${context.eventName}" has no change to review. Run on pull_request or merge_group, or give findings.`,
  );
}
