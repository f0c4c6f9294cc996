import { type Calibration, calibratedScore, count, RefuteError } from '@refute/core';
import { splitFolds } from '../items/groups.js';
import type { Label } from '../items/item.js';
import { sum } from '../statistics/summaries.js';
import type { Ballot } from '../votes/ballot.js';
import { boundedThreshold, CONFIDENCE, soundItemsNeeded } from './false-alarm-bound.js';
import { type Fit, fitWeights } from './fit-weights.js';

export interface FittedCalibration extends Calibration {
  /** For the reader. Core does not use it. */
  fitted: { maxFalseAlarm: number; confidence: number; sound: number; flawed: number };
}

const hasQuorum = ({ votes }: Ballot): boolean =>
  votes.filter(({ status }) => status !== 'error').length > votes.length / 2;

/** How hard the weights are pulled towards 0 and each other. Few items, or voters who repeat each other, want more. */
const RIDGES = [1, 4, 16];

interface Scored {
  label: Label;
  score: number;
  loss: number;
}

function scoreWith({ weights, intercept }: Fit, ballots: readonly Ballot[]): Scored[] {
  return ballots.map(({ label, votes }) => {
    const score = calibratedScore(weights, votes);
    return { label, score, loss: Math.log1p(Math.exp((label === 'flawed' ? -1 : 1) * (score + intercept))) };
  });
}

/** The ridge that best predicts held-out labels, and each item's score when it was held out. */
function crossValidate(ballots: readonly Ballot[], floor: number): { ridge: number; outOfFold: Scored[] } {
  const folds = splitFolds(ballots);
  return RIDGES.map((ridge) => {
    const outOfFold = folds.flatMap(({ training, heldOut }) =>
      scoreWith(fitWeights(training, ridge, floor), heldOut),
    );
    return { ridge, outOfFold, loss: sum(outOfFold.map(({ loss }) => loss)) };
  }).reduce((best, other) => (other.loss < best.loss ? other : best));
}

/** Weights, and a threshold that keeps false alarms within the budget at 95% confidence. */
export function calibrate(
  recorded: readonly Ballot[],
  maxFalseAlarm: number,
  examined = false,
): FittedCalibration {
  // An outage would otherwise look like sound items that raised no alarm.
  const ballots = recorded.filter(hasQuorum);
  const sound = ballots.filter(({ label }) => label === 'sound').length;
  const flawed = ballots.length - sound;
  const needed = soundItemsNeeded(maxFalseAlarm);
  if (sound < needed) {
    throw new RefuteError(
      'input',
      `Too few sound items: --max-false-alarm ${maxFalseAlarm} needs at least ${needed}, and the votes hold ${count(sound, 'sound item')} with a quorum. Add items, or allow more false alarms.`,
    );
  }
  if (flawed === 0) {
    throw new RefuteError(
      'input',
      'The votes hold no flawed item with a quorum, so nothing shows whom to trust. Add some.',
    );
  }

  // A calibrated panel examines objections that the recorded run left standing. That must never raise a score.
  const floor = examined ? 0 : -Infinity;
  const { ridge, outOfFold } = crossValidate(ballots, floor);
  const fit = fitWeights(ballots, ridge, floor);
  const thresholdOn = (scored: Scored[]): number =>
    boundedThreshold(
      scored.flatMap(({ label, score }) => (label === 'sound' ? score : [])),
      maxFalseAlarm,
    );
  // Items with the same votes score apart across folds but alike under the final weights, and so cross the
  // threshold together. The bound has to hold for those scores too.
  const threshold = Math.max(0, thresholdOn(outOfFold), thresholdOn(scoreWith(fit, ballots)));
  return {
    schemaVersion: 1,
    weights: fit.weights,
    threshold,
    examined,
    fitted: { maxFalseAlarm, confidence: CONFIDENCE, sound, flawed },
  };
}
