import type { Vote } from '@refute/core';
import { shortModel } from '../layout/parts.js';
import { indent, wrap } from '../layout/text.js';
import { mark } from '../layout/theme.js';

/** Which refuters gave no vote, and why, to go under an entry. Those with one cause share a line. */
export function failureLines(votes: readonly Vote[], width: number): string[] {
  const failed = votes.filter(({ status }) => status === 'error');
  const causeOf = ({ model, error }: Vote): string => `failed on ${shortModel(model)}: ${error}`;
  return [...new Set(failed.map(causeOf))].flatMap((cause) => {
    const lenses = failed.filter((vote) => causeOf(vote) === cause).map(({ lens }) => lens);
    const [first = '', ...rest] = wrap(`${lenses.join(', ')} ${cause}`, width - 4, 3);
    return [`  ${mark('warning')} ${first}`, ...indent(rest, '    ')];
  });
}
