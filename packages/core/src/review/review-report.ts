import type { Speaker } from '../llm/client.js';
import type { Proof, ProofEvent } from '../proof/proof.js';
import { type FindingSeverity, isAtLeast } from '../run/statements.js';
import type { RunSummary } from '../run-summary.js';
import type { Citation } from '../targets/citation.js';
import type { DiffLine, FileStat, OmittedFile } from '../targets/diff/diff-file.js';
import type { Location } from '../targets/target.js';

/** The strongest first. The first three stand. */
export const FINDING_STATUSES = [
  'proved',
  'upheld',
  'unresolved',
  'dismissed',
  'fixed',
  'overruled',
] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

export interface ReviewFinding {
  /** From the path and the quoted line, so it outlives rewording and moved lines. */
  id: string;
  title: string;
  severity: FindingSeverity;
  status: FindingStatus;
  /** False when the last review had it too. */
  new: boolean;
  /** In the code after the change. For removed code, the line that now stands in its place. */
  location: Location;
  quote: string;
  /** Where the quote is, when it is not in the code after the change. */
  quoteIn?: 'removed' | 'summary';
  /** The few lines around it. */
  excerpt: DiffLine[];
  /** The input or sequence that shows the flaw, and what then happens. */
  trigger: string;
  explanation: string;
  /** That it is true, from 0 to 1, by its refuter's word. */
  confidence: number;
  /** One line; '' when the examiner gave none. */
  fix: string;
  /** What the line at `location` should be, when that is all it takes. It may be several lines. */
  replacement?: string;
  /** Who raised it: names from the report's `refuters`, or `examiner`. */
  refuters: string[];
  /** The examiner's reason for its status. */
  rationale: string;
  /** The code that the examiner cited, checked. */
  evidence?: Citation;
  /** Set when no ruling was obtained, so that the next review asks again. */
  unexamined?: true;
  /** The team's reason, and the status that it would have otherwise. */
  dismissal?: { reason: string; status: FindingStatus };
  proof?: Proof;
}

/** An objection whose quote is not in the code, even after a repair. Nobody has ruled on it. */
export interface UnheardObjection {
  title: string;
  severity: FindingSeverity;
  explanation: string;
  trigger: string;
  /** As the refuter gave it. */
  citation: Citation | null;
  refuter: string;
}

/** One refuter's work on one part of the change. */
export interface RefuterRecord {
  name: string;
  model: string;
  lenses: string[];
  /** Counted from 1. */
  part: number;
  /** Why it did not finish. */
  error: string | null;
}

export interface ReviewedFile extends FileStat {
  /** Of its diff, without line numbers. */
  digest: string;
  /** `now`, `earlier` (it has not changed since) or `no`. It was read if every refuter finished with nothing unheard. */
  read: 'now' | 'earlier' | 'no';
}

export interface ReviewReport extends RunSummary {
  schemaVersion: 1;
  command: 'review';
  outcome: 'refuted' | 'survived' | 'inconclusive' | 'skipped';
  /** The change, in words; '' when it has no name. */
  title: string;
  failOn: FindingSeverity;
  /** Ranked: those that stand first, and of them the proved, then by severity and confidence. */
  findings: ReviewFinding[];
  unheard: UnheardObjection[];
  omitted: OmittedFile[];
  /** The files that were there to review. */
  files: ReviewedFile[];
  refuters: RefuterRecord[];
  /** The examiner's model; null when there was nothing to examine. */
  examiner: string | null;
  /** False when it saw the diff alone. */
  sawRepository: boolean;
  /** Whether it was given the last review, so that `new` tells something. */
  remembered: boolean;
  /** A digest of the settings that decide what refuters find. */
  settings: string;
  /** What the reader should know of how it went. */
  notes: string[];
}

/**
 * Each part of the change is a target, whose seats are its refuters. One last target, which has the examiner's seat,
 * holds the examination and the proofs.
 */
export type ReviewEvent =
  /** A refuter has finished. */
  | { type: 'hunt-end'; speaker: Speaker; objections: number; unheard: number; error: string | null }
  /** An objection was raised, or carried over from the last review. `key` names it until it is a finding. */
  | {
      type: 'objection';
      key: string;
      title: string;
      severity: FindingSeverity;
      location: Location;
      refuters: string[];
      carried?: true;
    }
  /** The objections with these keys are one finding. It comes again, with the same id, when a proof changes it. */
  | { type: 'finding'; keys: string[]; finding: ReviewFinding }
  | ProofEvent;

export const findingStands = ({ status }: Pick<ReviewFinding, 'status'>): boolean =>
  status === 'proved' || status === 'upheld' || status === 'unresolved';

/** Whether a finding fails the review. */
export const failsReview = (finding: ReviewFinding, failOn: FindingSeverity): boolean =>
  findingStands(finding) && isAtLeast(finding.severity, failOn);
