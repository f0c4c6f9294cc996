import {
  type DiffFile,
  type Finding,
  RefuteError,
  runVerify,
  type VerifyReport,
  verifyOrSkip,
} from '@refute/core';
import { readFindings } from '@refute/providers';
import { fetchDiff } from '../github/fetch-diff.js';
import { warn } from '../log.js';
import type { Change } from '../trigger.js';
import { type Job, openCheckout, withModels } from './job.js';
import type { Review } from './result.js';

async function verify(findings: Finding[], job: Job): Promise<VerifyReport> {
  const workspace = await openCheckout(job.inputs.workspace);
  if (!workspace) throw new RefuteError('input', 'There is no checkout. Run actions/checkout first.');
  const options = { model: job.choice.models[0], concurrency: job.inputs.concurrency, workspace };
  return withModels(job, (client) => runVerify(client, findings, options));
}

/** The diff only places the inline comments, so the verdict does not wait on it. */
async function changedFiles({ github }: Job, change: Change): Promise<DiffFile[]> {
  try {
    return (await fetchDiff(github, change)).files;
  } catch (error) {
    warn(`There are no inline comments. ${(error as Error).message}`);
    return [];
  }
}

/** Runs `verify` on a file from an earlier step. */
export async function checkFindings(file: string, change: Change | undefined, job: Job): Promise<Review> {
  const { findings, document } = await readFindings(file);
  const report = await verifyOrSkip(findings, () => verify(findings, job));
  const files = change?.pull && report.pass === 'yes' ? await changedFiles(job, change) : [];
  return { report, files, sarifSource: document };
}

/** The findings as they are, so that a later step that uploads them loses none. */
export async function keepFindings(file: string, reason: RefuteError): Promise<Review> {
  const { findings, document } = await readFindings(file);
  return {
    report: await verifyOrSkip(findings, () => Promise.reject(reason)),
    files: [],
    sarifSource: document,
  };
}
