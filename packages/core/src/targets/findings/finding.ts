import type { Location } from '../target.js';

export const CONFIDENCE_LABELS = ['VERIFIED', 'HUNCH', 'QUESTION'] as const;
export type ConfidenceLabel = (typeof CONFIDENCE_LABELS)[number];

/** One review finding, whatever format it came in. */
export interface Finding {
  title: string;
  /** What it says beyond its title. */
  description?: string;
  /** As the source wrote it: the path may be absolute or a `file:` URI. */
  location?: Location;
  /** Code or a symbol that it names, which finds the place again when the line has moved. */
  quote?: string;
  /** In the source's own words. */
  severity?: string;
  rule?: string;
  confidence?: ConfidenceLabel;
  /** The entry as it was read. */
  original?: unknown;
}
