import { SEVERITIES, type Vote } from '../run/statements.js';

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
