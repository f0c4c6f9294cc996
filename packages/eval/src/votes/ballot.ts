import { aggregateVotes, type Calibration, type Vote } from '@refute/core';
import type { Labelled } from '../items/item.js';
import type { Decided } from '../statistics/scores.js';

/** A panel's votes on one labelled item. */
export interface Ballot extends Labelled {
  votes: Vote[];
}

/** What core makes of the votes under a calibration, or else by majority alone. */
export function decideBallot({ label, votes }: Ballot, calibration?: Calibration): Decided {
  // Without severities and rulings, no rule but the count can refute.
  const counted = calibration
    ? votes
    : votes.map((vote): Vote => ({ ...vote, severity: 'major', ruling: null }));
  return { label, outcome: aggregateVotes(counted, { calibration }).outcome };
}
