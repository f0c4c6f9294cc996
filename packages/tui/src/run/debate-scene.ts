import { type Room, rule, spaced } from '../layout/parts.js';
import { dim } from '../layout/theme.js';
import { progressBar } from './many-scene.js';
import { fitRows, stackRows } from './row-list.js';
import type { OpenTarget, RunProgress, Seat } from './run-progress.js';
import { seatRow } from './seat-row.js';

/** A heading and a line for each debater, and a gap. */
const MIN_COURT_HEIGHT = 5;
const IN_FULL = { rest: 0, turn: 5, busy: 0, objection: 0 };

function heading({ title, round }: OpenTarget, width: number): string {
  if (!round) return rule('Audit', width);
  return rule(`Round ${round.number}${round.stability ? ', stability' : ''}`, width, title);
}

/** A round that is over. */
export function roundLines(target: OpenTarget, width: number): string[] {
  const rows = [...target.seats.values()].filter(({ turn }) => turn).map((seat) => seatRow(seat, 0));
  return ['', heading(target, width), ...stackRows(rows, width, IN_FULL, { chained: true })];
}

/** The auditor does not believe what the debate made of a finding. The report has the rest of the audit. */
export function doubtLines(title: string, seat: Seat, width: number): string[] {
  return ['', rule('Audit', width, title), ...stackRows([seatRow(seat, 0)], width, IN_FULL)];
}

/** `spar`: the round under way in each court, turn by turn. */
export function debateScene(progress: RunProgress, { width, height }: Room, now: number): string[] {
  const courts = [...progress.open.values()].filter(({ seats }) => seats.size > 0);
  const shown = courts.slice(0, Math.max(1, Math.floor((height - 2) / MIN_COURT_HEIGHT)));
  const each = Math.max(1, Math.floor((height - 2) / shown.length) - 2);
  const rounds = shown.map((court) => {
    const rows = [...court.seats.values()].map((seat) => seatRow(seat, now));
    return [heading(court, width), ...fitRows(rows, { width, height: each }, { chained: true })];
  });
  const hidden = courts.length - shown.length;
  return spaced(...rounds, [
    ...(hidden > 0 ? [dim(`${hidden} more in session`)] : []),
    progressBar(progress.debated.size, progress.total, 'challenged', width),
  ]);
}
