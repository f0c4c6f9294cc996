import type { Block, DiffFile, PanelReport, ReviewReport, VerifyReport } from '@refute/core';
import type { JobContext, Settings, TeamFiles } from '@refute/jobs';
import type { GitHub } from '../github/client.js';

/** What every kind of review works with. */
export interface Setup {
  /** `repo` is the checkout, or false without one. */
  settings: Settings;
  context: JobContext & Required<Pick<JobContext, 'onNotice'>>;
  github: GitHub;
  /** The base's files: a change cannot set up its own review. */
  base: TeamFiles;
}

export interface Review {
  report: PanelReport | VerifyReport | ReviewReport;
  /** The diff, for placing inline comments. */
  files: DiffFile[];
  /** The SARIF log that the findings came from. */
  sarifSource?: unknown;
  /** What the summary says beside the report. */
  remarks?: Block[];
  /** For the summary comment to keep. */
  memoryLine?: string;
}
