import { oneLine } from '../text.js';
import type { DiffFile, FileStat } from './diff/diff-file.js';

export interface Location {
  file: string;
  line: number | null;
}

/** What a report says of a target. */
export interface TargetSummary {
  kind: 'claim' | 'diff' | 'finding';
  title: string;
  location?: Location;
  files?: FileStat[];
}

/** One thing for a panel to judge. */
export interface Target extends TargetSummary {
  /** What refuters read. Untrusted: prompts fence it. */
  text: string;
  /** For a diff: the changes in `text`, which citations are checked against. */
  changes?: DiffFile[];
  /** For a diff: every file of the change, in any part or omitted, less what is withheld. */
  wholeChange?: DiffFile[];
  /** For a diff: a short list of what else the change holds, which this part does not show. Untrusted. */
  unseen?: string;
}

export function summarizeTarget({ kind, title, location, files }: TargetSummary): TargetSummary {
  return { kind, title, ...(location && { location }), ...(files && { files }) };
}

/** `src/app.ts:12`, or the file alone. */
export function formatLocation({ file, line }: Location): string {
  return line === null ? file : `${file}:${line}`;
}

/** A place with the code that is there, or as much of either as is known. */
export function describePlace(location: Location | null | undefined, quote: string | undefined): string {
  return [location && formatLocation(location), quote && `\`${oneLine(quote, 200)}\``]
    .filter(Boolean)
    .join(' ');
}
