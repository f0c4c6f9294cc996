import type { Speaker } from '../llm/client.js';
import type { Probe, ProbeSide } from './sandbox.js';

/** What came of running a finding. Its probe is empty where the model gave none. */
export interface Proof extends Probe {
  result: 'proved' | 'not-reproduced' | 'inconclusive';
  /** What the change was compared with: the code before it, or the change with the finding's fix. */
  control: 'before' | 'fix';
  /** What correct code would show. */
  expected: string;
  /** What the finding says that the change shows. */
  predicted: string;
  /** Null where that side did not run, or wrote nothing. */
  observed: { change: string | null; control: string | null };
  /** Why the result is what it is, in a line. */
  reason: string;
  tries: number;
}

/** `finding` is the id of the finding that is being run. A try counts from 1. */
export type ProofEvent =
  | {
      type: 'probe-start';
      speaker: Speaker;
      finding: string;
      try: number;
      side: ProbeSide['kind'];
      command: string;
    }
  | {
      type: 'probe-end';
      speaker: Speaker;
      finding: string;
      try: number;
      side: ProbeSide['kind'];
      observed: string | null;
      limit?: string;
    }
  | { type: 'proof'; speaker: Speaker; finding: string; proof: Proof };

/** The proof of a finding for which nothing was run. */
export function unproved(reason: string): Proof {
  const probe = { path: '', content: '', command: '', expected: '', predicted: '' };
  const observed = { change: null, control: null };
  return { result: 'inconclusive', control: 'before', ...probe, observed, reason, tries: 0 };
}
