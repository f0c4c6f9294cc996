import { textOf } from '../json.js';

/** 0.9, "0.9", 90 and "90%" are the same. */
export function readConfidence(value: unknown): number | undefined {
  const spelled = typeof value === 'number' ? value.toFixed(6) : textOf(value);
  const [, digits, percent] = /^(\d+(?:\.\d+)?|\.\d+) ?(%)?$/.exec(spelled) ?? [];
  const amount = Number(digits);
  if (amount <= 1 && !percent) return amount;
  // 1.5 is on neither scale.
  return amount <= 100 && (percent || amount >= 2) ? amount / 100 : undefined;
}
