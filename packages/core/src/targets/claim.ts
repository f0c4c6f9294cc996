import { RefuteError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { oneLine } from '../text.js';
import { sizeOf } from './input-text.js';
import type { Target } from './target.js';

export function claimTarget(claim: string): Target {
  const text = claim.trim().replaceAll('\r\n', '\n');
  if (!text) throw new RefuteError('input', 'The claim is empty. Give a statement to test.');
  if (text.length > LIMITS.claimBytes || sizeOf(text) > LIMITS.claimBytes) {
    throw new RefuteError('input', 'The claim is over the limit of 100 kB. Split it into several claims.');
  }
  return { kind: 'claim', title: oneLine(text, 200), text };
}
