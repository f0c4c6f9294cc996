import type { Tally } from '../run/events.js';
import { leavesUnfinished } from '../run/run.js';
import type { Vote } from '../run/statements.js';
import { count } from '../text.js';
import { type Calibration, calibratedScore } from './calibration.js';
import { standingObjections, upholding } from './vote.js';

const DECISIVE_FATAL_CONFIDENCE = 0.8;

export type Outcome = 'refuted' | 'survived' | 'inconclusive';

export interface Policy {
  /** Standing objections that refute. Default: a majority of the votes that are no abstention, at least 2. */
  threshold?: number;
  /** Decides in place of the rules on objections. Quorum still holds. */
  calibration?: Calibration;
  /** Whether the target is a diff, where one upheld objection with a citation refutes. */
  isDiff?: boolean;
}

export interface Aggregate {
  outcome: Outcome;
  /** The rule that decided, in words. */
  reason: string;
  /** The mean confidence of the standing objections; 0 with none. */
  score: number;
  /** The strongest standing objection. */
  killShot: string | null;
  /** Whether any call ended in an error. */
  reduced: boolean;
}

const countOf = (votes: readonly Vote[], status: Vote['status']): number =>
  votes.filter((vote) => vote.status === status).length;

/** With `seats` above the votes given, those still out are expected to vote. */
export function tallyVotes(votes: readonly Vote[], policy: Policy, seats: number = votes.length): Tally {
  const deciding = seats - countOf(votes, 'error') - countOf(votes, 'abstained');
  const majority = Math.max(Math.floor(deciding / 2) + 1, seats === 1 ? 1 : 2);
  const objections = countOf(votes, 'refuted');
  if (policy.calibration) return { objections };
  const oneSuffices = policy.isDiff && policy.threshold === undefined;
  return { objections, threshold: policy.threshold ?? majority, ...(oneSuffices && { oneSuffices }) };
}

/** Why the objections refute the target, if they do. */
function groundsToRefute(votes: readonly Vote[], policy: Policy): string | undefined {
  if (policy.calibration) {
    return calibratedScore(policy.calibration.weights, votes) > policy.calibration.threshold
      ? 'the calibrated score is above its threshold'
      : undefined;
  }
  const standing = standingObjections(votes);
  if (standing.some((vote) => vote.severity === 'fatal' && vote.confidence >= DECISIVE_FATAL_CONFIDENCE)) {
    return 'a confident fatal objection stands';
  }
  const { objections, threshold } = tallyVotes(votes, policy);
  if (threshold && objections >= threshold) return `the objections reach the threshold of ${threshold}`;
  if (policy.threshold !== undefined) return undefined;

  // A real bug is often visible to one lens only.
  const upheld = standing.filter(({ ruling }) => ruling?.verdict === 'upheld');
  if (policy.isDiff && upheld.some(({ citation }) => citation))
    return 'an objection that cites the code was upheld';
  const othersAbstained = objections === 1 && countOf(votes, 'holds') + countOf(votes, 'overruled') === 0;
  return upheld.length > 0 && othersAbstained ? 'the only lens with a bearing was upheld' : undefined;
}

function decide(votes: readonly Vote[], policy: Policy): [Outcome, string] {
  const valid = votes.length - countOf(votes, 'error');
  const quorum = Math.floor(votes.length / 2) + 1;
  const errorCodes = votes.flatMap(({ errorCode, ruling }) => [errorCode, ruling?.errorCode]);

  if (errorCodes.includes('pending')) return ['inconclusive', 'replies from a batch are still to come'];
  // A failed refuter has not voted; counting it would let an outage pass the build.
  if (valid < quorum)
    return ['inconclusive', `no quorum, with ${count(valid, 'valid vote')} of ${quorum} needed`];
  if (valid === countOf(votes, 'abstained')) return ['inconclusive', 'every refuter abstained'];

  const grounds = groundsToRefute(votes, policy);
  if (grounds) return ['refuted', grounds];

  if (errorCodes.includes('citation'))
    return ['inconclusive', 'an objection went unheard, as its citation failed'];
  const hadExaminerUpheld = upholding(votes, ({ ruling }) => ruling?.errorCode !== undefined);
  if (groundsToRefute(hadExaminerUpheld, policy)) {
    return ['inconclusive', 'the examiner failed on an objection that could have decided'];
  }
  if ((policy.threshold ?? 0) > valid) {
    return [
      'inconclusive',
      `the threshold of ${policy.threshold} is above the ${count(valid, 'valid vote')}`,
    ];
  }
  if (errorCodes.some(leavesUnfinished))
    return ['inconclusive', 'the run stopped before the review was done'];
  if (policy.calibration) return ['survived', 'the calibrated score is not above its threshold'];
  return ['survived', countOf(votes, 'refuted') > 0 ? 'too few objections stand' : 'no objection stands'];
}

/** The panel's decision. Pure, and independent of the order of the votes. */
export function aggregateVotes(votes: readonly Vote[], policy: Policy = {}): Aggregate {
  const [outcome, reason] = decide(votes, policy);
  const standing = standingObjections(votes);
  const confidence = standing.reduce((sum, vote) => sum + vote.confidence, 0);
  return {
    outcome,
    reason,
    score: standing.length > 0 ? Number((confidence / standing.length).toFixed(12)) : 0,
    killShot: standing[0]?.killShot ?? null,
    reduced: votes.some(({ status, ruling }) => status === 'error' || ruling?.errorCode !== undefined),
  };
}
