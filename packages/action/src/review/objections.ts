import {
  type Citation,
  findingStands,
  type Location,
  type PanelReport,
  type ReviewReport,
  standingObjections,
  type VerifyReport,
} from '@refute/core';

/** Something that stands against the code: a refuter's objection, or a finding. */
export interface Objection {
  /** Who raises it, and how it has fared. */
  label: string;
  text: string;
  reasoning: string;
  /** Checked against the code. */
  citation: Citation | null;
  /** Where it says that it is, when there is no citation. */
  location?: Location;
}

/** The parts of the diff, those that were refuted first, and among them the one with the strongest objection. */
export function worstFirst({ results }: PanelReport): PanelReport['results'] {
  const ranked = standingObjections(results.flatMap(({ votes }) => votes));
  const rank = ({ votes, outcome }: PanelReport['results'][number]): number => {
    const strongest = ranked.findIndex((vote) => votes.includes(vote));
    return (outcome === 'refuted' ? 0 : ranked.length + 1) + (strongest < 0 ? ranked.length : strongest);
  };
  return results.toSorted((a, b) => rank(a) - rank(b));
}

function panelObjections(report: PanelReport): Objection[] {
  return worstFirst(report)
    .flatMap(({ votes }) => standingObjections(votes))
    .map(({ lens, severity, ruling, killShot, reasoning, citation }) => ({
      label: `${lens} (${severity}, ${ruling?.verdict ?? 'not cross-examined'})`,
      text: killShot || reasoning,
      reasoning,
      citation,
    }));
}

function standingFindings({ findings, leads }: VerifyReport): Objection[] {
  const having = (wanted: string, label: string): Objection[] =>
    findings
      .filter(({ verdict }) => verdict === wanted)
      .map(({ original_title: text, rationale, citation, location }) => ({
        label,
        text,
        reasoning: rationale,
        // What an undecided examiner cites need not be the fault.
        citation: wanted === 'REFUTER-CONFIRMED' ? citation : null,
        location,
      }));
  const promoted = leads
    .filter(({ verified }) => verified)
    .map(({ title, description, citation }) => ({
      label: 'Verified lead',
      text: title,
      reasoning: description,
      citation,
    }));
  return [
    ...having('REFUTER-CONFIRMED', 'Confirmed finding'),
    ...promoted,
    ...having('REFUTER-UNRESOLVED', 'Unresolved finding'),
  ];
}

function reviewObjections({ findings }: ReviewReport): Objection[] {
  return findings
    .filter(findingStands)
    .map(({ severity, status, title, explanation, location, quoteIn }) => ({
      label: `${severity}, ${status}`,
      text: title,
      reasoning: explanation,
      citation: null,
      location: quoteIn === 'summary' ? undefined : location,
    }));
}

/** Strongest first. */
export function objectionsOf(report: PanelReport | VerifyReport | ReviewReport): Objection[] {
  if (report.command === 'review') return reviewObjections(report);
  return report.command === 'panel' ? panelObjections(report) : standingFindings(report);
}
