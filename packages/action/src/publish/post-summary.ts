import { context } from '@actions/github';
import { renderMarkdown } from '@refute/core';
import { hasStatus } from '../github/client.js';
import type { PullComments } from '../github/pull-comments.js';
import { memoryLineIn } from '../memory/comment-memory.js';
import type { Result } from '../review/result.js';
import { fitMarkdown } from './fit-markdown.js';

const MAX_COMMENT_LENGTH = 65_536;

/** The author is only "github-actions", so this says whose comment it is. */
function footerOf(commentId: string): string {
  const { serverUrl, repo, runId } = context;
  const name = renderMarkdown([{ kind: 'text', text: `refute (${commentId})` }]).trim();
  const link = runId ? ` · [job summary](${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId})` : '';
  return `<sub>${name}${link}</sub>`;
}

/** Edits the job's one comment, or posts it. */
export async function postSummary(comments: PullComments, result: Result): Promise<void> {
  const { api, repo } = comments.github;
  const earlier = await comments.summaries();
  // A run that could not review has no memory of its own, and must not erase the last one.
  const memory = result.memoryLine ?? memoryLineIn(earlier[0]?.body);
  const marker = comments.marker('summary');
  const ending = [footerOf(comments.commentId), memory].filter(Boolean).join('\n\n');
  const room = MAX_COMMENT_LENGTH - `${marker}\n\n${ending}`.length;
  const body = `${marker}\n${fitMarkdown(result.view, room, 'the job summary')}\n${ending}`;

  let edited = false;
  // Two runs at once can each have posted one, and neither may be left with an old verdict.
  for (const { id } of earlier) {
    try {
      await api.rest.issues.updateComment({ ...repo, comment_id: id, body });
      edited = true;
    } catch (error) {
      // Deleted since it was listed.
      if (!hasStatus(error, 404)) throw error;
    }
  }
  if (!edited && result.hasNews)
    await api.rest.issues.createComment({ ...repo, issue_number: comments.pull, body });
}
