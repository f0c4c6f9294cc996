import { context } from '@actions/github';
import { RefuteError } from '@refute/core';

const DEPENDABOT = 'dependabot[bot]';

/** The commits to review. */
export interface Change {
  base: string;
  head: string;
  /** Its number. A merge group has none. */
  pull?: number;
}

export interface Trigger {
  /** Absent on an event that is about no change, such as a schedule. */
  change?: Change;
  /** Whether GitHub keeps the repository's secrets from such a run. */
  withoutSecrets: boolean;
}

/** The title and the description are never read: being told that a change is fine makes models miss its bugs. */
export function readTrigger(): Trigger {
  const { pull_request: pull, merge_group: group } = context.payload;
  if (pull) {
    const { owner, repo } = context.repo;
    // The repository of a deleted fork is null.
    const source = pull.head.repo === null ? '' : pull.head.repo?.full_name;
    const fork = source !== undefined && source.toLowerCase() !== `${owner}/${repo}`.toLowerCase();
    return {
      change: { base: pull.base.sha, head: pull.head.sha, pull: pull.number },
      withoutSecrets: fork || [pull.user?.login, context.actor].includes(DEPENDABOT),
    };
  }
  return { change: group && { base: group.base_sha, head: group.head_sha }, withoutSecrets: false };
}

export function noChange(): RefuteError {
  return new RefuteError(
    'input',
    `The event "${context.eventName}" has no change to review. Run on pull_request or merge_group, or give findings.`,
  );
}
