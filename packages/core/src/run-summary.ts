import type { ErrorCode } from './errors.js';
import type { Usage } from './usage.js';

/** What every report closes with. */
export interface RunSummary {
  usage: Usage;
  /** Why the run left work undone. */
  stopped?: { code: ErrorCode; message: string };
}
