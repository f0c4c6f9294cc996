import { info } from '@actions/core';
import { context } from '@actions/github';
import { type Block, clip, count, renderMarkdown } from '@refute/core';
import { explain, type GitHub, hasStatus } from '../github/client.js';
import { type OwnComments, ownComments } from '../github/own-comments.js';
import type { Result } from '../review/result.js';
import { warn } from '../step/log.js';
import type { Change } from '../step/trigger.js';
import { fitMarkdown } from './fit-markdown.js';
import { findPlaces, type Place, unmentioned } from './places.js';

const MAX_COMMENT_LENGTH = 65_536;
const MAX_INLINE_COMMENTS = 30;
const MAX_OBJECTIONS_A_PLACE = 6;
const MAX_TEXT_LENGTH = 1000;
const PERMISSION = '"pull-requests: write"';

interface Thread {
  github: GitHub;
  own: OwnComments;
  pull: number;
  head: string;
  commentId: string;
}

/** How a later run knows its comments: changing this form would repeat every one of them. */
const markerStart = (kind: 'summary' | 'inline', commentId: string): string =>
  `<!-- refute:v1 ${kind} ${encodeURIComponent(commentId)} `;

/** The author is only "github-actions", so this says whose comment it is. */
function summaryFooter(commentId: string): string {
  const { serverUrl, repo, runId } = context;
  const name = renderMarkdown([{ kind: 'text', text: `refute (${commentId})` }]).trim();
  const link = runId ? ` · [job summary](${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId})` : '';
  return `<sub>${name}${link}</sub>`;
}

async function postSummary({ github, own, pull, commentId }: Thread, result: Result): Promise<void> {
  const { api, repo } = github;
  const marker = `${markerStart('summary', commentId)}-->`;
  const footer = summaryFooter(commentId);
  const room = MAX_COMMENT_LENGTH - `${marker}\n\n${footer}`.length;
  const body = `${marker}\n${fitMarkdown(result.view, room, 'the job summary')}\n${footer}`;
  const issue = { ...repo, issue_number: pull };
  const comments = await api.paginate(api.rest.issues.listComments, { ...issue, per_page: 100 });

  let edited = false;
  // Two runs at once can each have posted one, and neither may be left with an old verdict.
  for (const { id } of await own(comments, marker)) {
    try {
      await api.rest.issues.updateComment({ ...repo, comment_id: id, body });
      edited = true;
    } catch (error) {
      // Deleted since it was listed.
      if (!hasStatus(error, 404)) throw error;
    }
  }
  const hasNews = result.view.status !== 'pass' || result.objections.length > 0;
  if (!edited && hasNews) await api.rest.issues.createComment({ ...issue, body });
}

function inlineBlocks({ objections }: Place): Block[] {
  const shown = objections.slice(0, MAX_OBJECTIONS_A_PLACE);
  const lines = (part: 'text' | 'reasoning'): Block[] =>
    shown.map((each) => ({ kind: 'text', label: each.label, text: clip(each[part], MAX_TEXT_LENGTH) }));
  return [...lines('text'), { kind: 'details', summary: 'Reasoning', blocks: lines('reasoning') }];
}

async function postReview({ github, own, pull, head, commentId }: Thread, result: Result): Promise<void> {
  const places = await findPlaces(result.objections, result.files);
  if (places.length === 0) return;
  const { api } = github;
  const target = { ...github.repo, pull_number: pull };
  const marker = markerStart('inline', commentId);
  // Resolved and outdated comments are listed too.
  const listed = await api.paginate(api.rest.pulls.listReviewComments, { ...target, per_page: 100 });
  const earlier = (await own(listed, marker)).map(({ body, line }) => ({
    fingerprint: body.slice(marker.length).split(' ', 1).join(''),
    line,
  }));
  const fresh = unmentioned(places, earlier).slice(0, MAX_INLINE_COMMENTS);
  if (fresh.length === 0) return;
  await api.rest.pulls.createReview({
    ...target,
    commit_id: head,
    event: 'COMMENT',
    body: `refute objects in ${count(fresh.length, 'new place')}. Its summary comment has the verdict.`,
    comments: fresh.map((place) => ({
      path: place.path,
      line: place.line,
      side: place.side,
      body: `${marker}${place.fingerprint} -->\n${renderMarkdown(inlineBlocks(place))}`,
    })),
  });
}

/** Whether the result reached the pull request. Failing to comment never changes the verdict. */
export async function postComments(
  github: GitHub,
  { pull, head }: Change,
  result: Result,
  commentId: string,
): Promise<boolean> {
  if (!pull) return false;
  const newest = await github.api.rest.pulls
    .get({ ...github.repo, pull_number: pull })
    .then(({ data }) => data.head.sha)
    .catch(() => head);
  if (newest !== head) {
    info('The pull request has a newer commit, so the comments are left to the run for that one.');
    return false;
  }
  const thread = { github, own: ownComments(github), pull, head, commentId };
  let failure = 'The summary comment was not posted';
  try {
    await postSummary(thread, result);
    failure = 'The inline comments were not posted';
    await postReview(thread, result);
    return true;
  } catch (error) {
    warn(`${failure}; the job summary has the result. ${explain(error, PERMISSION)}`);
    return false;
  }
}
