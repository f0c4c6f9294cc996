import { info } from '@actions/core';
import { explain } from '../github/client.js';
import type { PullComments } from '../github/pull-comments.js';
import type { Result } from '../review/result.js';
import { warn } from '../step/log.js';
import { postFindings } from './post-findings.js';
import { postObjections } from './post-objections.js';
import { postSummary } from './post-summary.js';

const PERMISSION = '"pull-requests: write"';

/** Whether the result reached the pull request. Failing to comment never changes the verdict. */
export async function postComments(comments: PullComments, head: string, result: Result): Promise<boolean> {
  const { api, repo } = comments.github;
  const newest = await api.rest.pulls
    .get({ ...repo, pull_number: comments.pull })
    .then(({ data }) => data.head.sha)
    .catch(() => head);
  if (newest !== head) {
    info('The pull request has a newer commit, so the comments are left to the run for that one.');
    return false;
  }
  let failure = 'The summary comment was not posted';
  try {
    await postSummary(comments, result);
    failure = 'The inline comments were not posted';
    await (result.findings ? postFindings : postObjections)(comments, head, result);
    return true;
  } catch (error) {
    warn(`${failure}; the job summary has the result. ${explain(error, PERMISSION)}`);
    return false;
  }
}
