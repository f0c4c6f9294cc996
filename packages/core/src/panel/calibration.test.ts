import fc from 'fast-check';
import { expect, it } from 'vitest';
import { aggregateVotes, calibratedScore, parseCalibration } from '../index.js';

const calibration = { schemaVersion: 1, weights: { 'a@m': 2, 'b@m': 0.3, 'c@m': 0.1 }, threshold: 1 };
const panel = (statuses, extra = {}) =>
  statuses.map((status, index) => ({
    lens: 'abc'[index],
    model: 'm',
    status,
    severity: 'major',
    confidence: 0.9,
    ruling: null,
    ...extra,
  }));
const outcome = (votes) => aggregateVotes(votes, { calibration, isDiff: true }).outcome;

it('replaces every rule on objections', () => {
  const damning = {
    severity: 'fatal',
    citation: { file: 'a', line: 1, quote: 'x' },
    ruling: { verdict: 'upheld' },
  };
  expect(outcome(panel(['holds', 'refuted', 'refuted'], damning))).toBe('survived');
  expect(outcome(panel(['refuted', 'holds', 'holds']))).toBe('refuted');
  expect(outcome(panel(['refuted', 'holds', 'holds'], { confidence: 0.5 }))).toBe('survived');
  expect(outcome(panel(['overruled', 'holds', 'holds']))).toBe('survived');
});

it('still needs a quorum', () => {
  expect(outcome(panel(['refuted', 'error', 'error']))).toBe('inconclusive');
});

it('scores the same to the last bit in any order', () => {
  fc.assert(
    fc.property(fc.double({ min: 0.1, max: 1, noNaN: true }), (confidence) => {
      const votes = panel(['refuted', 'refuted', 'refuted'], { confidence });
      expect(calibratedScore(calibration.weights, votes.toReversed())).toBe(
        calibratedScore(calibration.weights, votes),
      );
    }),
  );
});

it.each([
  { schemaVersion: 2 },
  { weights: {} },
  { weights: { 'a@m': '1' } },
  { threshold: null },
  { threshold: -1 },
])('refuses a file with %j', (change) => {
  expect(parseCalibration(JSON.stringify(calibration))).toEqual(calibration);
  expect(() => parseCalibration(JSON.stringify({ ...calibration, ...change }))).toThrow(/not a calibration/);
});
