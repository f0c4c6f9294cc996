import { inputError } from '../../input-text.js';
import { checkCount, type FindingSet, toFindingSet } from '../format.js';
import { noColumn } from '../from-rows.js';
import { readProse } from '../place.js';
import { readBlocks } from './blocks.js';
import { readMarkdown } from './markdown.js';
import { readFinding } from './read-finding.js';

/** A Markdown review, or a claim a line. */
export function findingsFromText(text: string): FindingSet {
  const blocks = readBlocks(text);
  const claims = blocks.filter((block) => block.kind !== 'heading');
  const listed = claims.filter((block) => block.kind !== 'text');
  const sentences = claims.filter((block) => block.kind === 'text' && !/:\*{0,2}$/.test(block.text));
  // Where plain lines outnumber a list that names no code, they are claims too.
  const isList = listed[0] && (listed.length >= sentences.length || readProse(listed[0].text).location);
  if (isList || claims.length < blocks.length) {
    const drafts = readMarkdown(blocks);
    // Only refute's own report says for certain that there are none.
    if (drafts.length || blocks[0]?.text.startsWith('NO FINDING STANDS'))
      return toFindingSet('markdown', drafts);
  }
  if (!claims.length) throw inputError('The input holds no findings. Give a list, or a claim a line.');
  if (claims.every((block) => block.kind === 'row')) throw noColumn();
  checkCount(claims.length);
  return toFindingSet(
    'lines',
    claims.map((block) => readFinding(block.text, block.lines)),
  );
}
