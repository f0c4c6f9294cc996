import type { Location } from '../target.js';

export const CONFIDENCE_LABELS = ['VERIFIED', 'HUNCH', 'QUESTION'] as const;
export type ConfidenceLabel = (typeof CONFIDENCE_LABELS)[number];

/** A fix, in the finding's own file. Without columns, `text` takes the place of whole lines. */
export interface Replacement {
  line: number;
  /** The last line that it touches. */
  endLine: number;
  /** Of the first character replaced, counted from 1. */
  column?: number;
  /** Of the first character kept, counted from 1. Without it, the rest of `endLine` is replaced. */
  endColumn?: number;
  /** For whole lines, without the last line end. */
  text: string;
}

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
  /** The folder that the source says a relative path starts from: absolute, a `file:` URI, or from the repository's root, which is `.`. */
  base?: string;
  /** The fix that the source gives, where it is one edit. */
  replacement?: Replacement;
  /** The entry as it was read. */
  original?: unknown;
}
