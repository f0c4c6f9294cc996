import { RefuteError } from '../errors.js';
import { isObject, tryParseJson } from '../json.js';
import type { Vote } from './vote.js';

/** Weights for one panel's voters, and the score above which it refutes. */
export interface Calibration {
  schemaVersion: 1;
  weights: Record<string, number>;
  threshold: number;
}

export function parseCalibration(text: string): Calibration {
  const saved = tryParseJson(text);
  if (isObject(saved) && saved.schemaVersion === 1 && isObject(saved.weights)) {
    if ([saved.threshold, ...Object.values(saved.weights)].every(Number.isFinite))
      return saved as unknown as Calibration;
  }
  throw new RefuteError(
    'input',
    'That is not a calibration that this version reads. Make one with refute-eval calibrate.',
  );
}

type Voter = Pick<Vote, 'lens' | 'model'>;

const voterId = ({ lens, model }: Voter): string => `${lens}@${model}`;

export function requireFittedPanel({ weights }: Calibration, voters: readonly Voter[]): void {
  const fitted = Object.keys(weights).sort().join(', ');
  const seated = voters.map(voterId).sort().join(', ');
  if (fitted !== seated) {
    throw new RefuteError(
      'input',
      `The calibration was fitted on ${fitted}, but this panel is ${seated}. Use that panel, or calibrate this one.`,
    );
  }
}

export function calibrationRefutes({ weights, threshold }: Calibration, votes: readonly Vote[]): boolean {
  const objectors = votes.filter(({ status }) => status === 'refuted').map(voterId);
  return objectors.sort().reduce((sum, voter) => sum + (weights[voter] ?? 0), 0) > threshold;
}
