import { isAtLeast } from '../run/statements.js';
import type { Dismissal } from './review-options.js';
import { findingStands, type ReviewFinding } from './review-report.js';

export function dismissalOf(finding: ReviewFinding, reason: string): Dismissal {
  const { id, location, quote, title, severity } = finding;
  return { id, file: location.file, quote, title, severity, reason };
}

/** The dismissal that covers a finding: one with its id, that knew of this much harm. */
export function findDismissal(
  { id, severity }: ReviewFinding,
  dismissals: readonly Dismissal[],
): Dismissal | undefined {
  return dismissals.findLast((dismissal) => dismissal.id === id && isAtLeast(dismissal.severity, severity));
}

export function withoutDismissal({ dismissal, ...finding }: ReviewFinding): ReviewFinding {
  return { ...finding, status: dismissal?.status ?? finding.status };
}

/** The finding, marked if one of these covers it, and only then. */
export function withDismissal(given: ReviewFinding, dismissals: readonly Dismissal[]): ReviewFinding {
  const finding = withoutDismissal(given);
  const dismissal = findingStands(finding) && findDismissal(finding, dismissals);
  if (!dismissal) return finding;
  return { ...finding, status: 'dismissed', dismissal: { reason: dismissal.reason, status: finding.status } };
}
