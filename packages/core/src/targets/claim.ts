import { RefuteError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { byteLength, oneLine } from '../text.js';
import type { Target } from './target.js';

export function claimTarget(claim: string): Target {
  const text = claim.trim().replaceAll('\r\n', '\n');
  if (!text) throw new RefuteError('input', 'The claim is empty. Give a statement to test.');
  if (text.length > LIMITS.claimBytes || byteLength(text) > LIMITS.claimBytes) {
    throw new RefuteError('input', 'The claim is over the limit of 100 kB. Split it into several claims.');
  }
  return { kind: 'claim', title: oneLine(text, 200), text };
}
