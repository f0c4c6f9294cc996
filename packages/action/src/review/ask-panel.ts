import type { PanelReport } from '@refute/core';
import { panelJob } from '@refute/jobs';
import { fetchDiff } from '../github/fetch-diff.js';
import type { Change } from '../step/trigger.js';
import type { Review, Setup } from './setup.js';

/** Throws for settings that cannot work. A job checks them even for an empty change, which costs no request. */
export async function checkPanel({ settings, context }: Setup): Promise<void> {
  await panelJob({ hosted: { files: [], base: '' } }, { ...settings, repo: false }, context);
}

/** Puts the change before the panel. */
export async function askPanel(change: Change, { github, settings, context }: Setup): Promise<Review> {
  const hosted = await fetchDiff(github, change);
  const report = await panelJob({ hosted }, settings, context);
  // No input asks for a dry run.
  return { report: report as PanelReport, files: hosted.files };
}
