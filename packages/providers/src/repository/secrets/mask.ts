/** What a model sees in the place of a secret. */
export const MASK = '[masked secret]';

export const hasMask = (text: string): boolean => text.includes(MASK);

/** From the first character of a secret to the first one after it. */
export type Range = readonly [number, number];

/** The text with a mask on each line of each range, so that every line keeps its number. */
export function maskRanges(text: string, ranges: readonly Range[]): string {
  let result = '';
  let done = 0;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    result += text.slice(done, from) + text.slice(from, end).replace(/[^\r\n]+/g, MASK);
    done = end;
  }
  return result + text.slice(done);
}
