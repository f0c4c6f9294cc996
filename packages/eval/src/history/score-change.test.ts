import fc from 'fast-check';
import { expect, it } from 'vitest';
import { meanOf } from '../statistics/means.js';
import { countTwins, scoreChange } from './score-change.js';

const item = { label: 'flawed', file: './src/a.js', lines: [20, 40] };
const at = (file, line) => ({ file, line, blocks: false });
const score = (findings, extra = {}) =>
  scoreChange({ ...item, ...extra }, { findings, usage: {}, latencyMs: null });

it('finds the bug within five lines, in its own file, and ranks it', () => {
  const found = [14, 15, 25, 26, 45].map((line) => score([at('src/a.js', line)]).recall);
  expect(found).toEqual([false, true, true, false, true]);
  const others = Array(3).fill(at('src/b.js', 20));
  expect(score(others).recall).toBe(false);
  expect(score([...others, at('src/a.js', 20)])).toMatchObject({ recall: true, topThree: false });
  expect(score(others, { file: undefined }).recall).toBeNull();
  expect(score(others, { label: 'sound' })).toMatchObject({ recall: null, falseAlarm: false });
});

it('counts as twins all findings of a defect but one, whichever way they name each other', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(4)), fc.boolean(), (defects, isRing) => {
      const marks = defects.map((defect, index) => {
        const next = defects.indexOf(defect, index + 1);
        return { sameAs: next >= 0 ? next : isRing ? defects.indexOf(defect) : null };
      });
      expect(countTwins(marks)).toBe(defects.length - new Set(defects).size);
    }),
    { seed: 1 },
  );
});

it("gives a mean Student's interval", () => {
  // The standard error is 0.9574, and t at 9 degrees of freedom is 2.262.
  const { value, high } = meanOf([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(high - value).toBeCloseTo(2.166, 2);
  expect(meanOf([3]).low).toBeNull();
});
