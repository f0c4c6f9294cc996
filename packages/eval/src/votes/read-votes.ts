import { oneLine, type Vote } from '@refute/core';
import { readText } from '@refute/providers';
import * as z from 'zod';
import { checkRecords, jsonLines, labelledShape } from '../items/records.js';
import type { Ballot } from './ballot.js';

const voteSchema = z.object({
  voter: z.string('name the voter').trim().min(1, 'name the voter'),
  refuted: z.boolean('write true, false or null').nullable(),
  confidence: z.number('write a number from 0 to 1').min(0).max(1).nullish(),
});
const ballotSchema = z.object({
  ...labelledShape,
  votes: z.array(voteSchema, 'give a list of { voter, refuted }').min(1, 'the list is empty'),
});

function toVote({ voter, refuted, confidence }: z.infer<typeof voteSchema>): Vote {
  return {
    lens: voter,
    model: '',
    status: refuted === null ? 'error' : refuted ? 'refuted' : 'holds',
    severity: refuted ? 'major' : 'none',
    confidence: confidence ?? 1,
    reasoning: '',
    killShot: null,
    citation: null,
    ruling: null,
    error: null,
  };
}

/** Votes recorded elsewhere, as JSONL. Every item lists the same voters, in any order. */
export async function readVotes(file: string): Promise<Ballot[]> {
  let panel: string[] | undefined;
  return checkRecords(file, jsonLines(await readText(file)), (value) => {
    const { id, label, votes } = ballotSchema.parse(value);
    const voters = votes.map(({ voter }) => voter);
    const expected = panel ?? voters;
    panel = expected;
    const odd = [...expected, ...voters].find(
      (voter) => !expected.includes(voter) || voters.filter((other) => other === voter).length !== 1,
    );
    if (odd) {
      throw new Error(
        `list the voter "${oneLine(odd, 80)}" once on every line, with "refuted": null where it gave no vote.`,
      );
    }
    return { id, label, votes: votes.map(toVote) };
  });
}
