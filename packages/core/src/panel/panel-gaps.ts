import type { Lead } from '../evidence/rulings.js';
import { formatLocation } from '../targets/target.js';
import type { PanelReport } from './panel-report.js';

/** Each distinct failure once. Where others did vote, it names the lenses that are missing. */
export function describeFailures({ results }: PanelReport): string[] {
  const votes = results.flatMap((result) => result.votes);
  const isPartial = votes.some(({ error }) => !error);
  const failed = new Map<string, Set<string>>();
  for (const { error, lens, model } of votes) {
    if (error)
      failed.set(error, (failed.get(error) ?? new Set<string>()).add(model ? `${lens} on ${model}` : lens));
  }
  const ofRefuters = [...failed].map(([error, voters]) =>
    isPartial ? `${error} (No vote from ${[...voters].join(', ')}.)` : error,
  );
  const ofExaminer = votes.flatMap(({ ruling }) => (ruling?.errorCode ? ruling.rationale : []));
  return [...ofRefuters, ...new Set(ofExaminer)];
}

export const LEAD_LABEL = 'The examiner also noticed, unchecked';

export function describeLead({ title, description, citation }: Lead): string {
  return `${title}${citation ? ` (${formatLocation(citation)})` : ''}${description && `: ${description}`}`;
}
