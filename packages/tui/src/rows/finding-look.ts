import {
  type FindingStatus,
  findingStands,
  type Report,
  type ReportEntry,
  type ReviewFinding,
  type Tone,
} from '@refute/core';

const TONES: Record<FindingStatus, Tone> = {
  proved: 'bad',
  upheld: 'bad',
  unresolved: 'warning',
  dismissed: 'quiet',
  fixed: 'good',
  overruled: 'quiet',
};

/** A finding's status in a plain word, and how it should strike the reader, unless a report has said so. */
export function findingLook({ status }: ReviewFinding, given?: Tone): { outcome: string; tone: Tone } {
  return {
    outcome: status === 'overruled' ? 'ruled out' : status,
    tone: given ?? TONES[status] ?? 'warning',
  };
}

/** "Refuted" is bad news of a claim and good news of a finding, so the second gets other words. */
export const plainOutcome = ({ outcome, tone }: ReportEntry): string =>
  outcome === 'refuted' && tone === 'good' ? 'ruled out' : outcome;

/** Whether a standing finding was in the last review. It tells something only where there was one. */
export function findingAge(finding: ReviewFinding, report: Report): 'new' | 'open' | undefined {
  const isRemembered = 'remembered' in report && report.remembered;
  if (!isRemembered || !findingStands(finding)) return undefined;
  return finding.new ? 'new' : 'open';
}
