import {
  describeLookup,
  NO_USAGE,
  type Report,
  type ReportEntry,
  type RunEvent,
  type Speaker,
  type Tally,
  type Tone,
  type Usage,
  type Vote,
} from '@refute/core';

export type Turn = Extract<RunEvent, { type: 'turn' }>;

/** One role at work on one target. */
export interface Seat {
  role: string;
  model: string;
  phase: 'queued' | 'thinking' | 'retrying' | 'spoken';
  /** What has streamed in of the current call. */
  reply: string;
  retry?: { reason: string; at: number };
  lookups: string[];
  vote?: Vote;
  turn?: Turn;
}

export interface OpenTarget {
  title: string;
  seats: Map<string, Seat>;
  tally?: Tally;
  /** In a debate, the number of the round under way, once someone has spoken in it. */
  round?: number;
}

/** What is over, and so can scroll away. */
export type Milestone =
  | { kind: 'start' }
  | { kind: 'entry'; entry: ReportEntry; target: OpenTarget }
  | { kind: 'round'; target: OpenTarget }
  | { kind: 'audit'; title: string; seat: Seat; isFirst: boolean };

export function queuedSeat(role: string, model: string = ''): Seat {
  return { role, model, phase: 'queued', reply: '', lookups: [] };
}

/** Where a run stands. Taking an event costs next to nothing: a view reads the state when it is time to draw. */
export class RunProgress {
  command: string = '';
  total: number = 0;
  usage: Usage = NO_USAGE;
  report: Report | undefined;
  /** The targets under way, by index. */
  readonly open: Map<number, OpenTarget> = new Map();
  /** How many targets have ended, in all and by outcome. */
  ended: number = 0;
  readonly outcomes: Map<string, { tone: Tone; amount: number }> = new Map();
  /** In a debate, the targets that have had a round. */
  readonly debated: Set<number> = new Set();
  /** It only grows. */
  readonly milestones: Milestone[] = [];
  #startedAt: number | undefined;
  #endedAt: number | undefined;

  elapsedMs(now: number): number {
    return (this.#endedAt ?? now) - (this.#startedAt ?? now);
  }

  /** Give this to a protocol as its `onEvent`. */
  readonly onEvent = (event: RunEvent): void => {
    switch (event.type) {
      case 'run-start':
        this.command = event.command;
        this.total = event.total;
        this.#startedAt = Date.now();
        this.milestones.push({ kind: 'start' });
        break;
      case 'target-start': {
        const seats = new Map(event.seats?.map(({ role, model }) => [role, queuedSeat(role, model)]));
        this.open.set(event.target, { title: event.title, seats, tally: event.tally });
        break;
      }
      case 'call-start':
        Object.assign(this.#seat(event.speaker), { phase: 'thinking', reply: '' });
        break;
      case 'call-text': {
        const seat = this.#seat(event.speaker);
        seat.phase = 'thinking';
        seat.reply += event.text;
        break;
      }
      case 'call-retry': {
        const retry = { reason: event.reason, at: Date.now() + event.waitMs };
        Object.assign(this.#seat(event.speaker), { phase: 'retrying', reply: '', retry });
        break;
      }
      case 'call-end':
        this.usage = event.usage;
        this.#seat(event.speaker).phase = 'spoken';
        break;
      case 'lookup':
        this.#seat(event.speaker).lookups.push(describeLookup(event.lookup));
        break;
      case 'vote':
      case 'ruling':
        this.#count(event);
        break;
      case 'turn':
        this.#hear(event);
        break;
      case 'target-end':
        this.#end(event.target, event.entry);
        break;
      case 'run-end':
        this.report = event.report;
        this.#endedAt = Date.now();
        break;
    }
  };

  /** A call may belong to no target, as the check of leads does. */
  #target(index: number): OpenTarget {
    const target = this.open.get(index) ?? { title: '', seats: new Map() };
    this.open.set(index, target);
    return target;
  }

  #seat({ target, role, model }: Speaker): Seat {
    const { seats } = this.#target(target);
    const seat = seats.get(role) ?? queuedSeat(role, model);
    seats.set(role, seat);
    return seat;
  }

  #count(event: Extract<RunEvent, { type: 'vote' | 'ruling' }>): void {
    const target = this.#target(event.target);
    const seat = target.seats.get(event.lens);
    target.tally = event.tally;
    if (seat && event.type === 'vote') seat.vote = event.vote;
    if (seat?.vote && event.type === 'ruling') {
      const status = event.ruling.verdict === 'overruled' ? 'overruled' : seat.vote.status;
      seat.vote = { ...seat.vote, ruling: event.ruling, status };
    }
  }

  #hear(turn: Turn): void {
    const { target: index, role } = turn.speaker;
    const target = this.#target(index);
    const seat = Object.assign(this.#seat(turn.speaker), { phase: 'spoken', turn });
    target.round = turn.round;
    if (this.command !== 'spar' || (role !== 'synthesis' && role !== 'auditor')) return;

    const isFirst = this.milestones.at(-1)?.kind !== 'audit';
    const { title } = target;
    this.milestones.push(
      role === 'auditor' ? { kind: 'audit', title, seat, isFirst } : { kind: 'round', target },
    );
    this.debated.add(index);
    this.open.set(index, { title, seats: new Map() });
  }

  #end(index: number, entry: ReportEntry): void {
    const { outcome, tone } = entry;
    this.milestones.push({ kind: 'entry', entry, target: this.#target(index) });
    this.open.delete(index);
    this.ended++;
    this.outcomes.set(outcome, { tone, amount: (this.outcomes.get(outcome)?.amount ?? 0) + 1 });
  }
}
