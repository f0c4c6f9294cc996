import { applyDismissals, findingStands, type ReviewReport } from '@refute/core';
import { DISMISSALS_FILE, readDismissals, type Settings } from '@refute/jobs';
import { printNotice } from '@refute/providers';
import { teamFiles } from './here.js';

export const COMMIT_DISMISSALS = `Commit ${DISMISSALS_FILE} and the .gitattributes beside it, so that hooks and teammates see that.`;

/** A review of commits or of the index takes dismissals from there, which `refute dismiss` has not changed. */
export async function warnOfUncommittedDismissals(report: ReviewReport, settings: Settings): Promise<void> {
  const standing = { ...report, findings: report.findings.filter(findingStands) };
  // A fault in this list is no fault of the review, which did not use it.
  const onDisk = await readDismissals(teamFiles(settings)).catch(() => []);
  const ids = applyDismissals(standing, onDisk).findings.flatMap(({ id, dismissal }) =>
    dismissal ? id : [],
  );
  if (ids.length > 0)
    printNotice(
      `Dismissed in the working tree, but not in what was reviewed: ${ids.join(', ')}. Commit ${DISMISSALS_FILE} with it.`,
    );
}
