import type { NameSetting } from '../errors.js';
import type { Workspace } from '../evidence/workspace.js';
import type { Lens } from '../lenses.js';
import type { Sandbox } from '../proof/sandbox.js';
import type { RunOptions } from '../run/run.js';
import type { FindingSeverity } from '../run/statements.js';
import type { DiffPlanOptions } from '../targets/plan-diff.js';
import type { ReviewedFile, ReviewFinding } from './review-report.js';

/** A finding that the team has decided to live with. It covers nothing more severe. */
export interface Dismissal {
  id: string;
  file: string;
  quote: string;
  title: string;
  severity: FindingSeverity;
  reason: string;
}

/** What the next review of the same change needs of this one. It is plain JSON. */
export interface ReviewMemory {
  schemaVersion: 1;
  settings: string;
  files: ReviewedFile[];
  /** Those that stood, or would have but for a dismissal. */
  findings: ReviewFinding[];
}

export interface ReviewOptions extends RunOptions, DiffPlanOptions {
  /** The code as it is after the change. Without it, the diff is reviewed alone. */
  workspace?: Workspace;
  /** The change in words, for the report. No model sees it. */
  title?: string;
  /** How many refuters the lenses are dealt among. Default 2, and never more than there are lenses. */
  refuters?: number;
  /** Default: `REVIEW_LENSES`. */
  lenses?: readonly Lens[];
  /** Passed to the client as it is. Default: '', which leaves the choice to the client. */
  model?: string;
  /** Several models, dealt to the refuters in turn. Wins over `model`. */
  models?: readonly string[];
  /** The examiner's model, which also writes probes. Default: the first that did not fail as a refuter. */
  examiner?: string;
  /** The least severity that refutes. Default `major`. */
  failOn?: FindingSeverity;
  /** How many times one conversation gets the results of look-ups. Default 12. */
  maxTurns?: number;
  /** Tokens for the whole run. Refuters stop short of it, so that the examiner has a share. */
  budgetTokens?: number;
  /** How messages in the report spell a setting. Default: as a flag. */
  nameSetting?: NameSetting;
  /** What the author says of the change. One more refuter checks it; `name` is its file in findings. */
  summary?: { text: string; name?: string };
  /** House rules, each with the path of its file. */
  rules?: ReadonlyArray<{ path: string; text: string }>;
  dismissals?: readonly Dismissal[];
  /** From `rememberReview`, of the last review of this change. */
  memory?: ReviewMemory;
  /** With one, each finding that would block is run. */
  sandbox?: Sandbox;
}
