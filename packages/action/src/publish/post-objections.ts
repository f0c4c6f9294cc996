import { type Block, clip, count, renderMarkdown } from '@refute/core';
import type { PullComments } from '../github/pull-comments.js';
import type { Result } from '../review/result.js';
import { findObjectedLines, type ObjectedLine, unmentioned } from './objection-lines.js';
import { postReview } from './post-review.js';

const MAX_OBJECTIONS_A_LINE = 6;
const MAX_TEXT_LENGTH = 1000;

function inlineBlocks({ objections }: ObjectedLine): Block[] {
  const shown = objections.slice(0, MAX_OBJECTIONS_A_LINE);
  const lines = (part: 'text' | 'reasoning'): Block[] =>
    shown.map((each) => ({ kind: 'text', label: each.label, text: clip(each[part], MAX_TEXT_LENGTH) }));
  return [...lines('text'), { kind: 'details', summary: 'Reasoning', blocks: lines('reasoning') }];
}

/** For the panel and for checked findings: one comment on each line that is objected to for the first time. */
export async function postObjections(comments: PullComments, head: string, result: Result): Promise<void> {
  const lines = await findObjectedLines(result.objections, result.files);
  if (lines.length === 0) return;
  const listed = await comments.inline('inline');
  const earlier = listed.map(({ tags: [fingerprint = ''], line }) => ({ fingerprint, line }));
  const fresh = unmentioned(lines, earlier).map((each) => ({
    ...each,
    body: `${comments.marker('inline', each.fingerprint)}\n${renderMarkdown(inlineBlocks(each))}`,
  }));
  await postReview(comments, head, fresh, (amount) => `refute objects in ${count(amount, 'new place')}.`);
}
