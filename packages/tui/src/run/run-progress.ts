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
import { plainOutcome } from '../rows/finding-look.js';
import { queuedRole, type RoleState, type Turn } from '../rows/role-state.js';
import { PROBE_SIDES, ReviewProgress } from './review-progress.js';

export interface OpenTarget {
  title: string;
  roles: Map<string, RoleState>;
  tally?: Tally;
  /** In a debate, the round under way. */
  round?: { number: number; stability: boolean };
  /** In a pipeline, the turns that are over, in order. A role may have several. */
  past: RoleState[];
}

/** What is over, and so can scroll away. */
export type Milestone =
  | { kind: 'start' }
  | { kind: 'entry'; entry: ReportEntry; failed: Vote[] }
  | { kind: 'round' | 'pipeline'; target: OpenTarget }
  | { kind: 'doubt'; title: string; state: RoleState };

function openTarget(title: string, speakers: readonly Speaker[] = []): OpenTarget {
  return { title, roles: new Map(speakers.map((speaker) => [speaker.role, queuedRole(speaker)])), past: [] };
}

/** Where a run stands. Taking an event costs next to nothing: a view reads the state when it is time to draw. */
export class RunProgress {
  /** @internal */
  command: string = '';
  /** @internal */
  total: number = 0;
  /** @internal */
  usage: Usage = NO_USAGE;
  /** @internal */
  report: Report | undefined;
  /** @internal The targets under way, by index. */
  readonly open: Map<number, OpenTarget> = new Map();
  /** @internal How many targets have ended, in all and by outcome. */
  ended: number = 0;
  /** @internal */
  readonly outcomes: Map<string, { tone: Tone; amount: number }> = new Map();
  /** @internal In a debate, the targets that have had a round. */
  readonly debated: Set<number> = new Set();
  /** @internal It only grows. */
  readonly milestones: Milestone[] = [];
  /** @internal */
  readonly review: ReviewProgress = new ReviewProgress();
  #startedAt: number | undefined;
  #endedAt: number | undefined;

  /** @internal */
  elapsedMs(now: number): number {
    return Math.max(0, (this.#endedAt ?? now) - (this.#startedAt ?? now));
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
      case 'target-start':
        this.open.set(event.target, { ...openTarget(event.title, event.seats), tally: event.tally });
        break;
      case 'round-start': {
        const round = { number: event.round, stability: event.stability };
        this.open.set(event.target, { ...openTarget(this.#target(event.target).title, event.seats), round });
        break;
      }
      case 'command-start':
        Object.assign(this.#stateOf(event.speaker), { phase: 'thinking', command: event.command });
        break;
      case 'call-start':
        Object.assign(this.#stateOf(event.speaker), { phase: 'thinking', reply: '', command: undefined });
        break;
      case 'call-text': {
        const state = this.#stateOf(event.speaker);
        state.phase = 'thinking';
        state.reply += event.text;
        break;
      }
      case 'call-retry': {
        const retry = { reason: event.reason, at: Date.now() + event.waitMs };
        Object.assign(this.#stateOf(event.speaker), { phase: 'retrying', reply: '', retry });
        break;
      }
      case 'call-end':
        this.usage = event.usage;
        this.#stateOf(event.speaker).phase = 'spoken';
        break;
      case 'lookup':
        this.#stateOf(event.speaker).lookups.push(describeLookup(event.lookup));
        break;
      case 'vote':
      case 'ruling':
        this.#count(event);
        break;
      case 'turn':
        this.#takeTurn(event);
        break;
      case 'hunt-end':
        this.#stateOf(event.speaker).hunt = event;
        break;
      case 'probe-start': {
        const command = `${event.command}  # try ${event.try}, ${PROBE_SIDES[event.side]}`;
        Object.assign(this.#stateOf(event.speaker), { phase: 'thinking', command });
        this.review.take(event);
        break;
      }
      case 'objection':
      case 'finding':
      case 'probe-end':
      case 'proof':
        this.review.take(event);
        break;
      case 'target-end':
        // A review's refuters stay in view while their objections are examined.
        if (this.command !== 'review') this.#end(event);
        break;
      case 'run-end':
        this.report = event.report;
        this.#endedAt = Date.now();
        break;
    }
  };

  /** A call may belong to no target, as the check of leads does. */
  #target(index: number): OpenTarget {
    const target = this.open.get(index) ?? openTarget('');
    this.open.set(index, target);
    return target;
  }

  #stateOf(speaker: Speaker): RoleState {
    const { roles } = this.#target(speaker.target);
    const state = roles.get(speaker.role) ?? queuedRole(speaker);
    roles.set(speaker.role, state);
    return state;
  }

  #count(event: Extract<RunEvent, { type: 'vote' | 'ruling' }>): void {
    const target = this.#target(event.target);
    const state = target.roles.get(event.lens);
    target.tally = event.tally;
    if (state && event.type === 'vote') state.vote = event.vote;
    if (state?.vote && event.type === 'ruling') {
      const status = event.ruling.verdict === 'overruled' ? 'overruled' : state.vote.status;
      state.vote = { ...state.vote, ruling: event.ruling, status };
    }
  }

  #takeTurn(turn: Turn): void {
    const { target: index, role } = turn.speaker;
    const target = this.#target(index);
    const state = Object.assign(this.#stateOf(turn.speaker), { phase: 'spoken', turn });
    if (this.command === 'adversarialize') {
      target.past.push(state);
      target.roles.delete(role);
    } else if (role === 'synthesis') {
      this.milestones.push({ kind: 'round', target });
      if (turn.verdict !== 'ERROR') this.debated.add(index);
      this.open.set(index, openTarget(target.title));
    } else if (role === 'auditor') {
      if (turn.verdict === 'MANUFACTURED')
        this.milestones.push({ kind: 'doubt', title: target.title, state });
      target.roles.delete(role);
    }
  }

  #end({ target: index, entry, result }: Extract<RunEvent, { type: 'target-end' }>): void {
    const { tone } = entry;
    const outcome = plainOutcome(entry);
    const target = this.#target(index);
    const failed = result && 'votes' in result ? result.votes.filter(({ status }) => status === 'error') : [];
    if (this.command === 'adversarialize') this.milestones.push({ kind: 'pipeline', target });
    else if (this.command !== 'spar')
      this.milestones.push({ kind: 'entry', entry: { ...entry, outcome, blocks: [] }, failed });
    this.open.delete(index);
    this.ended++;
    this.outcomes.set(outcome, { tone, amount: (this.outcomes.get(outcome)?.amount ?? 0) + 1 });
  }
}
