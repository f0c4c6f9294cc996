import type { ErrorCode } from '../errors.js';
import type { Citation } from '../evidence/citation.js';
import type { Ruling } from '../evidence/rulings.js';
import { SEVERITIES, type Severity } from './verdict.js';

export interface Vote {
  lens: string;
  model: string;
  /** `refuted` is a standing objection. `overruled` counts as `holds`. `error` is no vote at all. */
  status: 'refuted' | 'holds' | 'abstained' | 'overruled' | 'error';
  severity: Severity;
  confidence: number;
  reasoning: string;
  killShot: string | null;
  citation: Citation | null;
  /** Null when it was not examined. */
  ruling: Ruling | null;
  error: string | null;
  /** `citation` marks an objection that went unheard because its quote is not in the code. */
  errorCode?: ErrorCode | 'citation';
}

/** The standing objections, strongest first. Ties go by lens, so the order of arrival never shows. */
export function standingObjections(votes: readonly Vote[]): Vote[] {
  const name = ({ lens, model, killShot }: Vote): string => `${lens} ${model} ${killShot}`;
  return votes
    .filter(({ status }) => status === 'refuted')
    .sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        b.confidence - a.confidence ||
        (name(a) < name(b) ? -1 : 1),
    );
}

/** The votes as they would be had the examiner upheld these objections. */
export function upholding(votes: readonly Vote[], chosen: (vote: Vote) => boolean): Vote[] {
  return votes.map((vote) =>
    vote.status === 'refuted' && chosen(vote)
      ? { ...vote, ruling: { verdict: 'upheld', rationale: '', citation: null } }
      : vote,
  );
}
