import type { PullComments } from '../github/pull-comments.js';

const MAX_INLINE_COMMENTS = 30;

/** A line of the diff that GitHub accepts a comment on. */
export interface Anchor {
  path: string;
  line: number;
  side: 'LEFT' | 'RIGHT';
}

/** Posts the first comments as one review, so that they make one notification. `describe` gets their number. */
export async function postReview(
  { github, pull }: PullComments,
  head: string,
  comments: Array<Anchor & { body: string }>,
  describe: (amount: number) => string,
): Promise<void> {
  const first = comments.slice(0, MAX_INLINE_COMMENTS);
  if (first.length === 0) return;
  await github.api.rest.pulls.createReview({
    ...github.repo,
    pull_number: pull,
    commit_id: head,
    event: 'COMMENT',
    body: `${describe(first.length)} Its summary comment has the verdict.`,
    comments: first.map(({ path, line, side, body }) => ({ path, line, side, body })),
  });
}
