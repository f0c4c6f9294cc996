import { quoted, type Room, spaced } from '../layout/parts.js';
import { dim, mark } from '../layout/theme.js';
import { fitRows, stackRows } from './row-list.js';
import type { OpenTarget, Seat } from './run-progress.js';
import { seatRow } from './seat-row.js';

/** From this height on there is room for a long task. */
const ROOMY = 13;
/** What a step takes with its words and a gap. */
const AIRY_STEP = 3.5;
const IN_BRIEF = { rest: 0, turn: 1, busy: 0, objection: 0 };

/** What is over, what is under way, and who is still to come. */
function steps({ past, seats }: OpenTarget): Seat[] {
  const isQueued = ({ phase }: Seat): number => Number(phase === 'queued');
  return [...past, ...[...seats.values()].sort((a, b) => isQueued(a) - isQueued(b))];
}

/** `adversarialize`: the roles one after another, each with what it handed on. */
export function pipelineScene(target: OpenTarget, { width, height }: Room, now: number): string[] {
  const task = quoted(target.title, width, height >= ROOMY ? 3 : 1);
  const rows = steps(target).map((seat) => seatRow(seat, now));
  const room = { width, height: Math.max(1, height - task.length - 1) };
  return spaced(task, fitRows(rows, room, { chained: true, airy: room.height >= AIRY_STEP * rows.length }));
}

/** The pipeline as it ended. The report that follows has the words in full. */
export function pipelineLines(target: OpenTarget, width: number): string[] {
  const rows = steps(target).map((seat) => ({
    ...seatRow(seat, 0),
    ...(seat.phase === 'queued' && { mark: mark('quiet'), state: 'not called', paint: dim }),
  }));
  return ['', ...spaced(quoted(target.title, width, 3), stackRows(rows, width, IN_BRIEF, { chained: true }))];
}
