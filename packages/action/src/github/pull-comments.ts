import type { GitHub } from './client.js';
import { ownComments } from './own-comments.js';

export interface SummaryComment {
  id: number;
  body?: string;
}

export interface InlineComment {
  id: number;
  node_id: string;
  /** GitHub moves it with the code, and drops it once the comment is outdated. */
  line?: number | null;
  /** The words of its marker that follow the comment id. */
  tags: string[];
}

/** The panel's comments are about a line, and a review's about a finding. */
type InlineKind = 'inline' | 'finding';

/** This job's comments on one pull request. */
export interface PullComments {
  github: GitHub;
  pull: number;
  commentId: string;
  /** The line that opens a comment. */
  marker(kind: 'summary' | InlineKind, ...tags: string[]): string;
  summaries(): Promise<SummaryComment[]>;
  /** Resolved and outdated ones too. */
  inline(kind: InlineKind): Promise<InlineComment[]>;
}

export function pullComments(github: GitHub, pull: number, commentId: string): PullComments {
  const { api, repo } = github;
  const own = ownComments(github);
  // How a later run knows its comments: changing this form would repeat every one of them.
  const opening = (kind: string): string => `<!-- refute:v1 ${kind} ${encodeURIComponent(commentId)} `;
  return {
    github,
    pull,
    commentId,
    marker: (kind, ...tags) => `${opening(kind)}${[...tags, '-->'].join(' ')}`,
    async summaries() {
      const page = { ...repo, issue_number: pull, per_page: 100 };
      return own(await api.paginate(api.rest.issues.listComments, page), `${opening('summary')}-->`);
    },
    async inline(kind) {
      const page = { ...repo, pull_number: pull, per_page: 100 };
      const comments = await own(await api.paginate(api.rest.pulls.listReviewComments, page), opening(kind));
      return comments.map(({ id, node_id, line, body }) => {
        const tags = body.slice(opening(kind).length, body.indexOf(' -->')).split(' ');
        return { id, node_id, line, tags };
      });
    },
  };
}
