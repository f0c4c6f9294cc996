import type { Location } from './target.js';

/** A place and its text. In a report, a vote's or a ruling's citation has been checked. */
export interface Citation extends Location {
  quote: string;
  /** The quote is code that the diff removes, and `line` counts in the old file. */
  removed?: true;
}
