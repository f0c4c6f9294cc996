import { calibratedScore } from '@refute/core';
import { describe, expect, it } from 'vitest';
import { splitFolds } from '../items/groups.js';
import { sum } from '../statistics/summaries.js';
import { calibrate } from './calibrate.js';
import { alarmsAllowed, soundItemsNeeded } from './false-alarm-bound.js';

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const vote = (objects, voter, confidence = 1) => ({
  lens: `v${voter}`,
  model: '',
  status: objects ? 'refuted' : 'holds',
  confidence,
});

// Each voter's chance to object. On a tricky item they all lean the wrong way together, as real models do.
const TRICKY = 0.25;
const CHANCES = {
  sound: { plain: [0.03, 0.05, 0.1, 0.3], tricky: [0.35, 0.5, 0.5, 0.6] },
  flawed: { plain: [0.85, 0.7, 0.6, 0.5], tricky: [0.4, 0.3, 0.3, 0.4] },
};

function drawBallots(random, pairs, confidences = [1]) {
  const confidence = () => confidences[Math.floor(random() * confidences.length)];
  return Array.from({ length: 2 * pairs }, (_, index) => {
    const label = index % 2 ? 'flawed' : 'sound';
    const chances = CHANCES[label][random() < TRICKY ? 'tricky' : 'plain'];
    return {
      id: `${index}`,
      label,
      votes: chances.map((chance, voter) => vote(random() < chance, voter, confidence())),
    };
  });
}

/** The exact share of a label that a calibration refutes, summed over every way that the panel can vote. */
function trueRate({ weights, threshold }, label, confidences) {
  const given = (chances, votes = []) => {
    const voter = votes.length;
    if (voter === chances.length) return Number(calibratedScore(weights, votes) > threshold);
    const objecting = confidences.map((each) => given(chances, [...votes, vote(true, voter, each)]));
    const holding = given(chances, [...votes, vote(false, voter)]);
    return (chances[voter] * sum(objecting)) / confidences.length + (1 - chances[voter]) * holding;
  };
  return TRICKY * given(CHANCES[label].tricky) + (1 - TRICKY) * given(CHANCES[label].plain);
}

describe('the false-alarm bound', () => {
  it.each([
    { pairs: 30, budget: 0.1, confidences: [1], examined: false, recall: 0.1 },
    { pairs: 100, budget: 0.1, confidences: [1], examined: true, recall: 0.3 },
    { pairs: 100, budget: 0.1, confidences: [0.6, 0.75, 0.9], examined: false, recall: 0.35 },
    { pairs: 50, budget: 0.2, confidences: [0.6, 0.75, 0.9], examined: true, recall: 0.5 },
  ])(
    'holds in 95% of simulated calibrations: %j',
    ({ pairs, budget, confidences, examined, recall }) => {
      const trials = 400;
      const random = seeded(20261225);
      const fitted = Array.from({ length: trials }, () =>
        calibrate(drawBallots(random, pairs, confidences), budget, examined),
      );
      const over = fitted.filter((each) => trueRate(each, 'sound', confidences) > budget);
      expect(over.length / trials).toBeLessThanOrEqual(0.05);
      // Never refuting would keep any bound.
      expect(sum(fitted.map((each) => trueRate(each, 'flawed', confidences))) / trials).toBeGreaterThan(
        recall,
      );
    },
    240_000,
  );

  // The sample sizes of one-sided 95% tolerance limits (Wilks), for 0, 1, 2 and 3 exceedances.
  it.each([
    [0.1, [29, 46, 61, 76]],
    [0.05, [59, 93, 124, 153]],
  ])('allows one more alarm at each known sample size, for a budget of %d', (budget, sizes) => {
    expect(soundItemsNeeded(budget)).toBe(sizes[0]);
    expect(sizes.map((size) => alarmsAllowed(size, budget))).toEqual([0, 1, 2, 3]);
    expect(sizes.map((size) => alarmsAllowed(size - 1, budget))).toEqual([-1, 0, 1, 2]);
  });

  it('does not underflow on many items', () => {
    expect(Math.abs(alarmsAllowed(100_000, 0.1) - (10_000 - 1.645 * Math.sqrt(9000)))).toBeLessThan(2);
  });
});

it('gives a contrary voter a negative weight, but none among examined votes', () => {
  const ballots = drawBallots(seeded(1), 200).map((ballot) => ({
    ...ballot,
    votes: [...ballot.votes, vote(ballot.label === 'sound', 4)],
  }));
  expect(calibrate(ballots, 0.1).weights.v4).toBeLessThan(0);
  const { weights } = calibrate(ballots, 0.1, true);
  expect(weights.v4).toBe(0);
  expect(weights.v0).toBeGreaterThan(weights.v3);
});

it('does not take an outage for sound items that raised no alarm', () => {
  const ballots = drawBallots(seeded(1), 40);
  const lost = ballots.map(({ id, votes }) => ({
    id: `lost-${id}`,
    label: 'sound',
    votes: votes.map((each) => ({ ...each, status: 'error' })),
  }));
  expect(calibrate([...ballots, ...lost], 0.1)).toEqual(calibrate(ballots, 0.1));
});

it('holds each item out once, with its relatives', () => {
  const items = Array.from({ length: 60 }, (_, index) => ({ id: `${index % 20}#${index}`, label: 'sound' }));
  const stem = ({ id }) => id.split('#')[0];
  const folds = splitFolds(items);
  expect(folds.flatMap(({ heldOut }) => heldOut.map(({ id }) => id)).sort()).toEqual(
    items.map(({ id }) => id).sort(),
  );
  for (const { training, heldOut } of folds) {
    expect(training).toHaveLength(48);
    expect(training.filter((item) => heldOut.map(stem).includes(stem(item)))).toEqual([]);
  }
});
