// What speakers say, as events and reports carry it.
import type { ErrorCode } from '../errors.js';
import type { Citation } from '../targets/citation.js';

export const ACTIONS = ['read', 'search', 'list'] as const;
export const VERDICTS = ['upheld', 'overruled', 'unresolved'] as const;
export const SEVERITIES = ['fatal', 'major', 'minor', 'none'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One flat shape for all three, since not every provider takes a union in a schema. */
export interface Lookup {
  action: (typeof ACTIONS)[number];
  /** The file to read, the folder to list, or where to search ('' is everywhere). */
  path: string;
  query: string;
  /** The first line to read. */
  line: number;
}

/** The most harmful first. */
export const FINDING_SEVERITIES = ['fatal', 'major', 'minor'] as const;
export type FindingSeverity = (typeof FINDING_SEVERITIES)[number];

export const isAtLeast = (severity: FindingSeverity, bar: FindingSeverity): boolean =>
  FINDING_SEVERITIES.indexOf(severity) <= FINDING_SEVERITIES.indexOf(bar);

export interface Ruling {
  verdict: (typeof VERDICTS)[number];
  rationale: string;
  citation: Citation | null;
  /** Set when the examiner failed; the verdict is then `unresolved`, and the rationale says why. */
  errorCode?: ErrorCode;
}

export interface Vote {
  lens: string;
  model: string;
  /** `refuted` is a standing objection. `overruled` counts as `holds`. `error` is no vote at all. */
  status: 'refuted' | 'holds' | 'abstained' | 'overruled' | 'error';
  severity: Severity;
  confidence: number;
  reasoning: string;
  killShot: string | null;
  citation: Citation | null;
  /** Null when it was not examined. */
  ruling: Ruling | null;
  error: string | null;
  /** `citation` marks an objection that went unheard because its quote is not in the code. */
  errorCode?: ErrorCode | 'citation';
}
