import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pairedDifference, rate } from './intervals.js';
import { median } from './summaries.js';

const rounded = ({ value, low, high }) => [value, low, high].map((each) => Number(each.toFixed(4)));

// Newcombe, Statistics in Medicine 17:857 (1998), the score method without continuity correction.
it.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
  [29, 29, 0.883, 1],
])('gives the published interval for %i of %i', (count, total, low, high) => {
  expect(rounded(rate(count, total)).slice(1)).toEqual([low, high]);
});

// The studies of Bentur (2009) and Cavo (2012), as worked by Fagerland's R package contingencytables.
it.each([
  [{ both: 1, firstOnly: 1, secondOnly: 7, neither: 12 }, [-0.2857, -0.5069, -0.0256]],
  [{ both: 59, firstOnly: 6, secondOnly: 16, neither: 80 }, [-0.0621, -0.1186, -0.0046]],
])('gives the published paired interval for %j', (counts, published) => {
  expect(rounded(pairedDifference(counts))).toEqual(published);
});

it('knows nothing without items', () => expect(rate(0, 0)).toMatchObject({ value: 0, low: 0, high: 1 }));

it('keeps a paired interval around its value, within ±1, and mirrored when the arms swap', () => {
  const cell = fc.nat(30);
  fc.assert(
    fc.property(cell, cell, cell, cell, (both, firstOnly, secondOnly, neither) => {
      const { value, low, high } = pairedDifference({ both, firstOnly, secondOnly, neither });
      fc.pre(both + firstOnly + secondOnly + neither > 0);
      expect([-1, low, value, high, 1].every((each, at, all) => at === 0 || each >= all[at - 1])).toBe(true);
      expect(
        pairedDifference({ both, firstOnly: secondOnly, secondOnly: firstOnly, neither }).high,
      ).toBeCloseTo(-low, 10);
    }),
  );
});

it('takes medians by size', () => {
  expect([[], [100, 9, 20], [100, 9, 20, 10]].map(median)).toEqual([null, 20, 15]);
});
