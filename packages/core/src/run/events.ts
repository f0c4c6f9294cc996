import type { Speaker } from '../llm/client.js';
import type { Usage } from '../usage.js';
import type { ReportEntry } from '../view/view.js';
import type { Lookup, Ruling, Vote } from './statements.js';

/** By command: its report, the result of one target, and any events of its own. `protocols.ts` fills this in. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be filled in from above
export interface ProtocolTypes {}

/** One of those types, of whichever protocol. */
export type Registered<Part extends 'report' | 'result' | 'event'> = ProtocolTypes[keyof ProtocolTypes][Part];

/** Where a panel stands: it refutes once `objections` reaches `threshold`, or by one decisive objection. */
export interface Tally {
  objections: number;
  /** Absent when a calibration decides. */
  threshold?: number;
  /** Set where one upheld objection that cites the code refutes, whatever the threshold. */
  oneSuffices?: true;
}

/**
 * Progress, as data. A run opens with one `run-start` and closes with one `run-end`, also when it is aborted.
 * Between them each target has one `target-start` and one `target-end`; targets interleave.
 */
export type RunEvent =
  | { type: 'run-start'; command: Registered<'report'>['command']; total: number }
  /** `seats` are the roles that will speak, each with its model, queued until their `call-start`. */
  | { type: 'target-start'; target: number; title: string; seats?: Speaker[]; tally?: Tally }
  | { type: 'call-start'; speaker: Speaker }
  | { type: 'call-text'; speaker: Speaker; text: string }
  | { type: 'call-retry'; speaker: Speaker; reason: string; waitMs: number }
  /** `usage` is the whole run's so far. */
  | { type: 'call-end'; speaker: Speaker; usage: Usage }
  | { type: 'lookup'; speaker: Speaker; lookup: Lookup }
  | { type: 'vote'; target: number; lens: string; vote: Vote; tally: Tally }
  /** The examiner's word on the objection of one lens. */
  | { type: 'ruling'; target: number; lens: string; ruling: Ruling; tally: Tally }
  /** A round of `spar` opens. A stability round is on a finding that has been heard before. */
  | { type: 'round-start'; target: number; round: number; stability: boolean; seats: Speaker[] }
  /** The user's `setup` or `check` command starts. A `turn` gives its result. */
  | { type: 'command-start'; speaker: Speaker; command: string }
  /** A role of `spar` or `adversarialize` has spoken. */
  | { type: 'turn'; speaker: Speaker; round?: number; verdict?: string; text: string }
  | { type: 'target-end'; target: number; entry: ReportEntry; result?: Registered<'result'> }
  | Registered<'event'>
  | { type: 'run-end'; report: Registered<'report'> };
