import { quoted, type Room, spaced } from '../layout/parts.js';
import { dim, mark } from '../layout/theme.js';
import { fitRows, stackRows } from './row-list.js';
import type { OpenTarget } from './run-progress.js';
import { seatRow } from './seat-row.js';

/** `adversarialize`: the roles one after another, each with what it handed on. */
export function pipelineScene({ title, seats }: OpenTarget, { width, height }: Room, now: number): string[] {
  const task = quoted(title, width, height > 12 ? 3 : 1);
  const rows = [...seats.values()].map((seat) => seatRow(seat, now));
  return spaced(
    task,
    fitRows(
      rows,
      { width, height: Math.max(1, height - task.length - 1) },
      { chained: true, airy: height > 20 },
    ),
  );
}

/** The pipeline as it ended. The report that follows has the words in full. */
export function pipelineLines({ title, seats }: OpenTarget, width: number): string[] {
  const rows = [...seats.values()].map((seat) => ({
    ...seatRow(seat, 0),
    ...(seat.phase === 'queued' && { mark: mark('quiet'), state: 'not called', paint: dim }),
  }));
  return ['', ...spaced(quoted(title, width, 3), stackRows(rows, width, [1, 0], { chained: true }))];
}
