import { type Room, rule, spaced } from '../layout/parts.js';
import { cell, fit, indent } from '../layout/text.js';
import { dim } from '../layout/theme.js';
import { progressBar } from './many-scene.js';
import { fitRows, stackRows } from './row-list.js';
import { type OpenTarget, queuedSeat, type RunProgress, type Seat } from './run-progress.js';
import { type Row, seatRow } from './seat-row.js';

const DEBATERS = ['antithesis', 'thesis', 'synthesis'];
/** A heading and a line for each debater, and a gap. */
const MIN_COURT_HEIGHT = 5;
const LINES_A_TURN = 4;
const VERDICT_WIDTH = 'manufactured'.length;

function heading({ title, round, seats }: OpenTarget, width: number): string {
  if (seats.has('auditor')) return rule('Audit', width);
  return rule(round === undefined ? 'Next round' : `Round ${round}`, width, title);
}

function courtRows({ seats }: OpenTarget, now: number): Row[] {
  const roles = seats.has('auditor') ? ['auditor'] : DEBATERS;
  return roles.map((role) => seatRow(seats.get(role) ?? queuedSeat(role), now));
}

/** A round that is over. */
export function roundLines(target: OpenTarget, width: number): string[] {
  const rows = [...target.seats.values()].filter(({ turn }) => turn).map((seat) => seatRow(seat, 0));
  return ['', heading(target, width), ...stackRows(rows, width, [LINES_A_TURN, 0], { chained: true })];
}

/** The auditor's word on one finding. */
export function auditLines(title: string, seat: Seat, isFirst: boolean, width: number): string[] {
  const { mark, state, paint, words } = seatRow(seat, 0);
  const verdict = `${mark} ${paint(cell(state, VERDICT_WIDTH))}  ${fit(title, width - VERDICT_WIDTH - 4)}`;
  return [
    ...(isFirst ? ['', rule('Audit', width)] : []),
    verdict,
    ...indent(words(width - 2, 2), '  ').map((line) => dim(line)),
  ];
}

/** `spar`: the round under way in each court, turn by turn. */
export function debateScene(progress: RunProgress, { width, height }: Room, now: number): string[] {
  const courts = [...progress.open.values()].filter(({ seats }) => seats.size > 0);
  const shown = courts.slice(0, Math.max(1, Math.floor((height - 2) / MIN_COURT_HEIGHT)));
  const each = Math.max(1, Math.floor((height - 2) / shown.length) - 2);
  const rounds = shown.map((court) => [
    heading(court, width),
    ...fitRows(courtRows(court, now), { width, height: each }, { chained: true }),
  ]);
  const hidden = courts.length - shown.length;
  return spaced(...rounds, [
    ...(hidden > 0 ? [dim(`${hidden} more in session`)] : []),
    progressBar(progress.debated.size, progress.total, 'challenged', width),
  ]);
}
