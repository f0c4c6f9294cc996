import type { DiffFile, PanelReport, VerifyReport } from '@refute/core';
import type { JobContext, Settings } from '@refute/jobs';
import type { GitHub } from '../github/client.js';

/** What every kind of review works with. */
export interface Setup {
  /** `repo` is the checkout, or false without one. */
  settings: Settings;
  context: JobContext;
  github: GitHub;
}

export interface Review {
  report: PanelReport | VerifyReport;
  /** The diff, for placing inline comments. */
  files: DiffFile[];
  /** The SARIF log that the findings came from. */
  sarifSource?: unknown;
}
