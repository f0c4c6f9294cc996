import { RefuteError } from '../errors.js';
import { isObject, tryParseJson } from '../json.js';
import type { Vote } from '../run/statements.js';
import { oneLine } from '../text.js';

/** Weights for one panel's voters, and the score above which it refutes. */
export interface Calibration {
  schemaVersion: 1;
  /** By `lens@model`. */
  weights: Record<string, number>;
  /** At least 0, so that nothing is refuted without an objection. */
  threshold: number;
  /** Whether it was fitted on cross-examined votes. Its bound then does not hold for raw ones. */
  examined?: boolean;
}

type Voter = Pick<Vote, 'lens' | 'model'>;

export const voterId = ({ lens, model }: Voter): string => (model ? `${lens}@${model}` : lens);

export function parseCalibration(text: string): Calibration {
  const saved = tryParseJson(text);
  if (isObject(saved) && saved.schemaVersion === 1 && isObject(saved.weights)) {
    const numbers = [saved.threshold, ...Object.values(saved.weights)];
    if (numbers.length > 1 && numbers.every(Number.isFinite) && Number(saved.threshold) >= 0)
      return saved as unknown as Calibration;
  }
  throw new RefuteError(
    'input',
    'That is broken JSON, or not a calibration that this version reads. Make one with refute-eval calibrate.',
  );
}

export function requireFittedPanel(
  calibration: Calibration,
  voters: readonly Voter[],
  examine = false,
): void {
  const fitted = Object.keys(calibration.weights).sort().join(', ');
  const seated = voters.map(voterId).sort().join(', ');
  if (fitted === seated && (examine || !calibration.examined)) return;
  const mismatch =
    fitted === seated
      ? 'cross-examined votes, but this panel has no examiner'
      : oneLine(`${fitted}, but this panel is ${seated}`);
  throw new RefuteError(
    'input',
    `The calibration was fitted on ${mismatch}. Use that panel, or calibrate this one.`,
  );
}

/** Each standing objection adds its confidence times its voter's weight. */
export function calibratedScore(weights: Calibration['weights'], votes: readonly Vote[]): number {
  return votes
    .map((vote) => (vote.status === 'refuted' ? vote.confidence * (weights[voterId(vote)] ?? 0) : 0))
    .sort((a, b) => a - b) // Rounding would otherwise depend on the order of arrival.
    .reduce((sum, term) => sum + term, 0);
}
