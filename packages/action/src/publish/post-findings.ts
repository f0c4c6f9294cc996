import { info } from '@actions/core';
import {
  checkCitation,
  count,
  type DiffFile,
  type DiffLine,
  findingStands,
  hunkLines,
  type ReviewFinding,
} from '@refute/core';
import type { InlineComment, PullComments } from '../github/pull-comments.js';
import { setResolved } from '../github/threads.js';
import type { Result } from '../review/result.js';
import { logLine } from '../step/log.js';
import { closedComment, openComment } from './finding-comment.js';
import { type Anchor, postReview } from './post-review.js';

/** What a comment's marker says of its finding, so that it is edited only when that changes. */
const stateOf = (finding: ReviewFinding): string => (findingStands(finding) ? 'open' : finding.status);

/** The finding's line, where the diff shows it as a line of the new file. */
function shownLine({ location }: ReviewFinding, changes: DiffFile[]): DiffLine | undefined {
  return changes
    .filter(({ path }) => path === location.file)
    .flatMap(({ hunks }) => hunks.flatMap(hunkLines))
    .find(({ kind, line }) => kind !== 'removed' && line === location.line);
}

/** Undefined for a finding outside the diff, which only the summary can hold. */
async function anchorOf(finding: ReviewFinding, changes: DiffFile[]): Promise<Anchor | undefined> {
  const { location, quote, quoteIn } = finding;
  if (quoteIn === 'summary') return undefined;
  const removed = quoteIn && (await checkCitation({ ...location, quote }, { changes }));
  if (removed?.removed && removed.line) return { path: removed.file, line: removed.line, side: 'LEFT' };
  const shown = shownLine(finding, changes);
  return shown && { path: location.file, line: shown.line, side: 'RIGHT' };
}

/** One comment for each finding. It is posted once, and edited when the finding closes or comes back. */
export async function postFindings(comments: PullComments, head: string, result: Result): Promise<void> {
  const { findings = [] } = result;
  if (findings.length === 0) return;
  const { api, repo } = comments.github;
  const bodyOf = (finding: ReviewFinding, line?: number | null): string => {
    const isOnItsLine = !finding.quoteIn && line === finding.location.line;
    const lineText = isOnItsLine ? shownLine(finding, result.files)?.text : undefined;
    const text = findingStands(finding)
      ? openComment(finding, result.view, lineText)
      : closedComment(finding, head);
    return `${comments.marker('finding', finding.id, stateOf(finding))}\n${text}`;
  };
  const earlier = await comments.inline('finding');
  const commentsOn = ({ id }: ReviewFinding): InlineComment[] => earlier.filter(({ tags }) => tags[0] === id);

  const resolved = new Map<string, boolean>();
  for (const finding of findings) {
    for (const { id, node_id, line, tags } of commentsOn(finding)) {
      if (tags[1] === stateOf(finding)) continue;
      await api.rest.pulls.updateReviewComment({ ...repo, comment_id: id, body: bodyOf(finding, line) });
      resolved.set(node_id, !findingStands(finding));
    }
  }
  await setResolved(comments.github, comments.pull, resolved).catch((error: Error) =>
    info(
      logLine(
        `Threads were marked, but not resolved or reopened. That takes "contents: write". ${error.message}`,
      ),
    ),
  );

  const fresh = [];
  for (const finding of findings.filter((each) => findingStands(each) && commentsOn(each).length === 0)) {
    const anchor = await anchorOf(finding, result.files);
    if (anchor) fresh.push({ ...anchor, body: bodyOf(finding, anchor.line) });
  }
  await postReview(
    comments,
    head,
    fresh,
    (amount) => `refute found ${count(amount, 'new problem')} in this diff.`,
  );
}
