import { aggregateVotes } from '@refute/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const citation = { file: 'a.js', line: 1, quote: 'return a / b;' };

function toVote({ status, severity, confidence, cited, verdict, errorCode }, index) {
  const objects = status === 'refuted';
  return {
    lens: `lens${index}`,
    model: 'm',
    status,
    severity: objects ? severity : 'none',
    confidence,
    reasoning: '',
    killShot: objects ? `shot ${index}` : null,
    citation: objects && cited ? citation : null,
    ruling: objects && verdict ? { verdict, rationale: '', citation: null } : null,
    error: status === 'error' ? 'failed' : null,
    ...(status === 'error' && { errorCode }),
  };
}

const panels = fc
  .array(
    fc.record({
      status: fc.constantFrom('refuted', 'holds', 'holds', 'abstained', 'overruled', 'error'),
      severity: fc.constantFrom('fatal', 'major'),
      confidence: fc.constantFrom(0.1, 0.2, 0.3, 0.7, 0.8, 1),
      cited: fc.boolean(),
      verdict: fc.constantFrom(undefined, 'upheld', 'unresolved'),
      errorCode: fc.constantFrom('network', 'reply', 'citation'),
    }),
    { minLength: 1, maxLength: 7 },
  )
  .map((votes) => votes.map(toVote));
const policies = fc.record(
  { threshold: fc.integer({ min: 1, max: 7 }), isDiff: fc.boolean() },
  { requiredKeys: [] },
);
const count = (votes, status) => votes.filter((vote) => vote.status === status).length;

it('ignores the order of the votes', () => {
  const shuffled = panels.chain((votes) =>
    fc.tuple(fc.constant(votes), fc.shuffledSubarray(votes, { minLength: votes.length })),
  );
  fc.assert(
    fc.property(shuffled, policies, ([votes, reordered], policy) => {
      expect(aggregateVotes(reordered, policy)).toEqual(aggregateVotes(votes, policy));
    }),
  );
});

it('gives a verdict only with a quorum, and refutes only with a kill shot', () => {
  fc.assert(
    fc.property(panels, policies, (votes, policy) => {
      const { outcome, killShot, reduced } = aggregateVotes(votes, policy);
      const failed = count(votes, 'error');
      if (failed * 2 >= votes.length) expect(outcome).toBe('inconclusive');
      if (outcome === 'refuted') expect(killShot).toMatch(/^shot/);
      expect(reduced).toBe(failed > 0);
    }),
  );
});

it('counts an overruled objection as a vote that holds', () => {
  fc.assert(
    fc.property(panels, policies, (votes, policy) => {
      const held = votes.map((vote) => (vote.status === 'overruled' ? { ...vote, status: 'holds' } : vote));
      expect(aggregateVotes(held, policy)).toEqual(aggregateVotes(votes, policy));
    }),
  );
});

it('takes the kill shot by severity and then confidence, and the score as the mean confidence', () => {
  const votes = [
    { status: 'refuted', severity: 'major', confidence: 1 },
    { status: 'refuted', severity: 'fatal', confidence: 0.2 },
    { status: 'refuted', severity: 'fatal', confidence: 0.3 },
    { status: 'overruled', confidence: 0.9 },
  ].map(toVote);
  expect(aggregateVotes(votes)).toMatchObject({ outcome: 'refuted', killShot: 'shot 2', score: 0.5 });
  expect(aggregateVotes(votes.slice(3))).toMatchObject({ outcome: 'survived', killShot: null, score: 0 });
});
