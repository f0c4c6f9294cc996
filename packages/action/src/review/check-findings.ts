import {
  type DiffFile,
  type Finding,
  oneLine,
  RefuteError,
  type VerifyReport,
  verifyOrSkip,
} from '@refute/core';
import { verifyJob } from '@refute/jobs';
import { readFindings } from '@refute/providers';
import { fetchDiff } from '../github/fetch-diff.js';
import { warn } from '../step/log.js';
import type { Revision } from '../step/trigger.js';
import type { Review, Setup } from './setup.js';

const keepAll = (findings: Finding[], reason: RefuteError): Promise<VerifyReport> =>
  verifyOrSkip(findings, () => Promise.reject(reason));

async function verify(findings: Finding[], { settings, context }: Setup): Promise<VerifyReport> {
  if (!settings.repo) {
    return keepAll(findings, new RefuteError('input', 'There is no checkout. Run actions/checkout first.'));
  }
  const { models: [model] = [], ...rest } = settings;
  // No input asks for a dry run.
  return (await verifyJob({ findings }, { ...rest, model }, context)) as VerifyReport;
}

/** The diff only places the inline comments, so the verdict does not wait on it. */
async function changedFiles({ github }: Setup, revision: Revision): Promise<DiffFile[]> {
  try {
    return (await fetchDiff(github, revision)).files;
  } catch (error) {
    warn(`There are no inline comments. ${(error as Error).message}`);
    return [];
  }
}

/** Runs `verify` on a file from an earlier step. */
export async function checkFindings(
  file: string,
  revision: Revision | undefined,
  setup: Setup,
): Promise<Review> {
  const { findings, document, notTaken = [] } = await readFindings(file);
  if (notTaken.length > 0) {
    const passages = oneLine(notTaken.map((text) => `"${oneLine(text, 100)}"`).join(', '), 1000);
    setup.context.onNotice(`Not taken as findings, so not checked: ${passages}`);
  }
  const report = await verify(findings, setup);
  const files = revision?.pull && report.pass === 'yes' ? await changedFiles(setup, revision) : [];
  return { report, files, sarifSource: document };
}

/** The findings as they are, so that a later step that uploads them loses none. */
export async function keepFindings(file: string, reason: RefuteError): Promise<Review> {
  const { findings, document } = await readFindings(file);
  return { report: await keepAll(findings, reason), files: [], sarifSource: document };
}
