import { LIMITS, RefuteError } from '@refute/core';
import { plannedReviewJob, planReview, type ReviewInput, type Settings } from '@refute/jobs';
import { printNotice, readText, withInterrupt } from '@refute/providers';
import type { ExitCode } from '@refute/providers/flags';
import { warnOfUncommittedDismissals } from '../dismissal-notices.js';
import { here } from '../here.js';
import { prepareProofFolder, saveProofs } from '../save-proofs.js';
import { Session } from '../session.js';
import { readChangeInput, requireOneStandardInput } from './change-input.js';

async function readSummary(file: string | undefined): Promise<ReviewInput['summary']> {
  if (file === undefined) return undefined;
  const text = (await readText(file)).replaceAll('\r\n', '\n');
  if (!text.trim() || text.includes('\0'))
    throw new RefuteError(
      'input',
      'The summary is empty or not text. Give what the author says of the change, or drop --summary.',
    );
  if (Buffer.byteLength(text) > LIMITS.claimBytes)
    throw new RefuteError(
      'input',
      'The summary is over the limit of 100 kB. Give only what it claims of the change.',
    );
  return file === '-' ? { text } : { text, name: file };
}

export async function runReviewCommand([revision]: string[], flags: Settings): Promise<ExitCode> {
  requireOneStandardInput([flags.pr, flags.summary]);
  const change = (await readChangeInput(flags, revision)) ?? { branch: true };
  const summary = await readSummary(flags.summary);
  const planned = await withInterrupt((signal) =>
    planReview({ change, summary }, flags, { ...here(), signal }),
  );
  const { settings } = planned;
  const session = new Session(settings, { inputs: [flags.pr, flags.summary] });
  prepareProofFolder(settings.saveProofs);

  const report = await session.run(plannedReviewJob, planned);
  if ('notes' in report) for (const note of report.notes) printNotice(note);
  const code = session.finish(report);
  if ('findings' in report && ('revision' in change || 'staged' in change))
    await warnOfUncommittedDismissals(report, settings);
  saveProofs(report, settings.saveProofs);
  return code;
}
