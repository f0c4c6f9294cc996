import { squeeze } from '../evidence/find-quote.js';
import { byRank, type Twins } from './merge-twins.js';
import type { Dismissal } from './review-options.js';
import { findingStands, type ReviewFinding } from './review-report.js';

/** From here on, two titles on one line are taken for one finding. */
const ALIKE = 0.5;

/** The second finding on the line `abc` is `abc-2`. */
function splitId(id: string): { line: string; ordinal: number } {
  const [line = '', ordinal = '1'] = id.split('-');
  return { line, ordinal: Number(ordinal) };
}

/** The share of their words that two titles have in common. */
function likeness(a: string, b: string): number {
  const [first, second] = [a, b].map((title) => new Set(title.toLowerCase().match(/[\p{L}\p{N}]+/gu))) as [
    Set<string>,
    Set<string>,
  ];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / (first.size + second.size - shared || 1);
}

/** How well a finding fits a dismissal, above 0, or 0 where it cannot be the one. */
function fit(finding: ReviewFinding, dismissal: Dismissal, onItsLine: number): number {
  const { line, ordinal } = splitId(dismissal.id);
  const alike = likeness(finding.title, dismissal.title);
  if (finding.id === line) {
    const isEligible = alike >= ALIKE || ordinal <= onItsLine;
    return isEligible ? 2 + alike + (findingStands(finding) ? 0.01 : 0) : 0;
  }
  // A like line that was added above it has shifted its id.
  const hasMoved =
    finding.location.file === dismissal.file && squeeze(finding.quote) === squeeze(dismissal.quote);
  return hasMoved && alike === 1 && onItsLine === 0 ? 1 : 0;
}

/** Gives each finding its id: the last review's, a dismissal's, or the first that is free on its line. */
export function assignIds(all: readonly Twins[], dismissals: readonly Dismissal[]): Twins[] {
  const ids = new Map<Twins, string>();
  const taken = new Set<string>();
  const give = (twins: Twins, id: string | undefined): void => {
    if (id === undefined || ids.has(twins) || taken.has(id)) return;
    ids.set(twins, id);
    taken.add(id);
  };
  const ranked = all.toSorted((a, b) => byRank(a.finding, b.finding));
  for (const twins of ranked) if (twins.isCarried) give(twins, twins.finding.id);
  for (const twins of ranked) give(twins, twins.sameAs[0]);

  const countOn = (line: string): number =>
    ranked.filter(({ finding }) => splitId(finding.id).line === line).length;
  const pairs = dismissals.flatMap((dismissal) => {
    const onItsLine = countOn(splitId(dismissal.id).line);
    return ranked.map((twins) => ({
      twins,
      id: dismissal.id,
      fit: fit(twins.finding, dismissal, onItsLine),
    }));
  });
  for (const { twins, id } of pairs.filter((pair) => pair.fit > 0).sort((a, b) => b.fit - a.fit))
    give(twins, id);

  // What did not fit a dismissal must not fall under it by chance.
  for (const { id } of dismissals) taken.add(id);
  for (const twins of ranked) {
    for (let ordinal = 1; !ids.has(twins); ordinal++)
      give(twins, ordinal === 1 ? twins.finding.id : `${twins.finding.id}-${ordinal}`);
  }
  return ranked.map((twins) => ({ ...twins, finding: { ...twins.finding, id: ids.get(twins) as string } }));
}
