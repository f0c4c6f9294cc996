import type { PanelReport } from '@refute/core';
import { panelJob, readTeamLenses } from '@refute/jobs';
import { fetchDiff } from '../github/fetch-diff.js';
import type { Revision } from '../step/trigger.js';
import type { Review, Setup } from './setup.js';

/** Throws for settings that cannot work. A job checks them even for an empty change, which costs no request. */
export async function checkPanel({ settings, context, base }: Setup): Promise<void> {
  const team = { lenses: await readTeamLenses(base) };
  await panelJob({ hosted: { files: [], base: '' }, team }, { ...settings, repo: false }, context);
}

/** Puts the change before the panel. */
export async function askPanel(
  revision: Revision,
  { github, settings, context, base }: Setup,
): Promise<Review> {
  const hosted = await fetchDiff(github, revision);
  const team = { lenses: await readTeamLenses(base) };
  const report = await panelJob({ hosted, team }, settings, context);
  // No input asks for a dry run.
  return { report: report as PanelReport, files: hosted.files };
}
