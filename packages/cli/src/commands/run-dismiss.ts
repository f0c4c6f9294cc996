import { oneLine, parseReport, RefuteError, type ReviewReport } from '@refute/core';
import { dismissFinding, findFinding, lastReview } from '@refute/jobs';
import { printNotice, readText } from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';
import { COMMIT_DISMISSALS } from '../dismissal-notices.js';
import { here } from '../here.js';

async function readReview(file: string): Promise<ReviewReport> {
  const report = parseReport(await readText(file));
  if (report.command === 'review' && !('estimate' in report)) return report;
  throw new RefuteError(
    'input',
    `${file} is not the report of a review. Save one with: refute review -o FILE.json`,
  );
}

export async function runDismissCommand(
  [id = '']: string[],
  { reason = '', report }: { reason?: string; report?: string },
): Promise<ExitCode> {
  const finding = findFinding(await (report === undefined ? lastReview(here()) : readReview(report)), id);
  await dismissFinding(finding, reason, here());
  printNotice(`Dismissed ${finding.id}, "${oneLine(finding.title, 100)}". ${COMMIT_DISMISSALS}`);
  return EXIT.pass;
}
