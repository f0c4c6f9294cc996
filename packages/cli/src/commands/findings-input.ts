import { count, type FindingSet, oneLine } from '@refute/core';
import { printNotice, readFindings } from '@refute/providers';

const PASSAGES_NAMED = 5;

/** Reads a file of findings, and names the prose in it that is no finding and so goes unchecked. */
export async function readFindingsInput(file: string): Promise<FindingSet> {
  const set = await readFindings(file);
  const { notTaken = [] } = set;
  if (notTaken.length > 0) {
    const named = notTaken.slice(0, PASSAGES_NAMED).map((line) => `\n  "${oneLine(line, 100)}"`);
    const rest = notTaken.length > PASSAGES_NAMED ? `\n  and ${notTaken.length - PASSAGES_NAMED} more` : '';
    printNotice(
      `Not taken as findings, so not checked: ${count(notTaken.length, 'passage')} beside the list.${named.join('')}${rest}`,
    );
  }
  return set;
}
