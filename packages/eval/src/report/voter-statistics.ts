import { type Vote, voterId } from '@refute/core';
import type { Label } from '../items/item.js';
import { correlation, countPairs, type Rate, rate } from '../statistics/intervals.js';
import { everyPair, mean } from '../statistics/summaries.js';
import type { Ballot } from '../votes/ballot.js';

export interface VoterRecord {
  lens: string;
  model: string;
  /** Flawed items on which its objection stands. */
  caught: Rate;
  /** Of those, the ones on which no other does. */
  caughtAlone: number;
  /** Sound items on which its objection stands. */
  criedWolf: Rate;
  overruled: number;
  abstained: number;
  failed: number;
}

export interface SharedErrors {
  lenses: [string, string];
  /** On which both voted. */
  items: number;
  bothWrong: number;
  /** What `bothWrong` would be if they erred independently. */
  expected: number;
  correlation: number | null;
}

export interface VoterStatistics {
  voters: VoterRecord[];
  sharedErrors: SharedErrors[];
  /** The mean over the pairs: 0 for independent errors, 1 for the same ones. */
  errorCorrelation: number | null;
}

const statusOf = ({ votes }: Ballot, voter: Vote): Vote['status'] =>
  votes.find((vote) => voterId(vote) === voterId(voter))?.status ?? 'error';

function recordOf(ballots: readonly Ballot[], voter: Vote): VoterRecord {
  const having = (status: Vote['status']): Ballot[] =>
    ballots.filter((ballot) => statusOf(ballot, voter) === status);
  const only = (label: Label, among: readonly Ballot[]): Ballot[] =>
    among.filter((ballot) => ballot.label === label);
  const objectionRate = (label: Label): Rate =>
    rate(only(label, having('refuted')).length, only(label, ballots).length);
  const isAlone = ({ votes }: Ballot): boolean =>
    votes.filter(({ status }) => status === 'refuted').length === 1;
  return {
    lens: voter.lens,
    model: voter.model,
    caught: objectionRate('flawed'),
    caughtAlone: only('flawed', having('refuted')).filter(isAlone).length,
    criedWolf: objectionRate('sound'),
    overruled: having('overruled').length,
    abstained: having('abstained').length,
    failed: having('error').length,
  };
}

function sharedErrorsOf(ballots: readonly Ballot[], [first, second]: [Vote, Vote]): SharedErrors {
  const voted = ballots.filter((ballot) =>
    [first, second].every((voter) => !['error', 'abstained'].includes(statusOf(ballot, voter))),
  );
  const isWrong = (ballot: Ballot, voter: Vote): boolean =>
    (statusOf(ballot, voter) === 'refuted') !== (ballot.label === 'flawed');
  const counts = countPairs(voted.map((ballot) => [isWrong(ballot, first), isWrong(ballot, second)]));
  const { both, firstOnly, secondOnly } = counts;
  return {
    lenses: [first.lens, second.lens],
    items: voted.length,
    bothWrong: both,
    expected: ((both + firstOnly) * (both + secondOnly)) / (voted.length || 1),
    correlation: correlation(counts),
  };
}

export function voterStatistics(ballots: readonly Ballot[]): VoterStatistics {
  const panel = ballots[0]?.votes ?? [];
  const sharedErrors = everyPair(panel).map((pair) => sharedErrorsOf(ballots, pair));
  return {
    voters: panel.map((voter) => recordOf(ballots, voter)),
    sharedErrors,
    errorCorrelation: mean(sharedErrors.flatMap((pair) => pair.correlation ?? [])),
  };
}
