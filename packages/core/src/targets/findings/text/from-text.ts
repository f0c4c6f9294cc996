import { inputError } from '../../input-text.js';
import { checkCount, type Draft, type FindingSet, toFindingSet } from '../finding-set.js';
import { noColumn } from '../from-rows.js';
import { isAllClear, isStatus, withoutBadges } from '../no-finding.js';
import { readProse } from '../prose.js';
import { readBlocks, type TextBlock } from './blocks.js';
import { ASIDE, readMarkdown } from './markdown.js';
import { readFinding } from './read-finding.js';

/** A Markdown review, or a claim a line. */
export function findingsFromText(text: string): FindingSet {
  const blocks = readBlocks(text).filter((block) => block.lines.length > 1 || withoutBadges(block.text));
  const body = blocks.filter((block) => block.kind !== 'heading');
  if (body.length < blocks.length || isList(body)) {
    const drafts = readMarkdown(blocks);
    if (drafts.length) return toFindingSet('markdown', drafts, leftOver(blocks, drafts));
  }
  const saysNone = blocks.some((block) => isAllClear(block.text));
  if (!body.length && !saysNone)
    throw inputError('The input holds no findings. Give a list, or a claim a line.');
  if (!saysNone && body.every((block) => block.kind === 'row')) throw noColumn();
  const claims = withDetails(saysNone ? outsideSummaries(blocks) : body).filter(
    (block) => !isStatus(block.text),
  );
  checkCount(claims.length);
  const drafts = claims.map((block) => readFinding(block.text, block.lines));
  return toFindingSet('lines', drafts, leftOver(blocks, drafts));
}

/** Where plain lines outnumber a list that names no code, they are claims too. */
function isList(body: TextBlock[]): boolean {
  const listed = body.filter((block) => block.kind !== 'text');
  const sentences = body.filter((block) => block.kind === 'text' && !isLeadIn(block));
  return Boolean(listed[0] && (listed.length >= sentences.length || readProse(listed[0].text).location));
}

function isLeadIn({ text }: TextBlock): boolean {
  return /:\*{0,2}$/.test(text);
}

/** A line that is indented below a claim goes on with it. */
function withDetails(blocks: TextBlock[]): TextBlock[] {
  const claims: TextBlock[] = [];
  const isIndented = ({ lines }: TextBlock): boolean => /^(?: {2}|\t)/.test(lines[0] ?? '');
  for (const block of blocks) {
    const above = claims.at(-1);
    const goesOn = above && block.adjoins && isIndented(block) && !isIndented(above) && !isLeadIn(above);
    if (goesOn) for (const line of block.lines) above.lines.push(line);
    else claims.push(block);
  }
  return claims;
}

/** The summary of a review that found nothing is no claim. */
function outsideSummaries(blocks: TextBlock[]): TextBlock[] {
  let inSummary = false;
  return blocks.filter(({ kind, text }) => {
    if (kind === 'heading') inSummary = ASIDE.test(text);
    return kind !== 'heading' && !inSummary;
  });
}

/** The first line of each passage that is part of no finding. */
function leftOver(blocks: TextBlock[], drafts: Draft[]): string[] {
  const taken = new Set(
    drafts.flatMap(({ original }) => (typeof original === 'string' ? original.split('\n') : [])),
  );
  const isLeft = (block: TextBlock | undefined): boolean =>
    (block?.kind === 'text' || block?.kind === 'item') &&
    !taken.has(block.lines[0] ?? '') &&
    !isStatus(block.text);
  const goesOn = (block: TextBlock, index: number): boolean =>
    block.kind === 'text' && block.adjoins && isLeft(blocks[index - 1]);
  return blocks.filter((block, index) => isLeft(block) && !goesOn(block, index)).map(({ text }) => text);
}
