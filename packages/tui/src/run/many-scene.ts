import { duration, type Room, spaced } from '../layout/parts.js';
import { cell, fit, pad, widest, widthOf } from '../layout/text.js';
import { accent, bold, dim, mark, meter, PAINT, spinner } from '../layout/theme.js';
import { roleRow } from '../rows/role-row.js';
import type { OpenTarget, RunProgress } from './run-progress.js';

const MAX_IN_FLIGHT = 7;
const MAX_BAR_WIDTH = 48;
const MAX_PIPS = 8;
/** Narrower than this, a title has no room for words beside it. */
const WIDE = 72;

export function progressBar(done: number, total: number, note: string, width: number): string {
  const figure = `${done}/${total}`.padStart(2 * String(total).length + 1);
  const barWidth = Math.max(4, Math.min(MAX_BAR_WIDTH, width - figure.length - 22));
  const aside = fit(note, width - barWidth - figure.length - 4);
  return `${meter(total > 0 ? done / total : 0, barWidth, accent)}  ${bold(figure)}  ${dim(aside)}`;
}

function timeLeft(progress: RunProgress, now: number): string {
  const { ended, total } = progress;
  if (ended === 0 || ended >= total) return '';
  return `about ${duration(Math.max(1000, (progress.elapsedMs(now) / ended) * (total - ended)))} left`;
}

function totals({ outcomes }: RunProgress, width: number): string[] {
  const lines: string[] = [];
  for (const [outcome, { tone, amount }] of [...outcomes].sort(([a], [b]) => a.localeCompare(b))) {
    const total = `${mark(tone)} ${PAINT[tone](fit(`${amount} ${outcome}`, width - 2))}`;
    const joined = `${lines.at(-1)}   ${total}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(total);
  }
  return lines;
}

const nameOf = ({ title, roles }: OpenTarget): string => title || [...roles.keys()].join(', ');

/** A target in flight: a mark for each vote, its title, and what the busiest of its roles is doing. */
function flightLine(target: OpenTarget, titleWidth: number, width: number, now: number): string {
  const roles = [...target.roles.values()];
  const voters = target.tally ? roles.filter(({ role }) => role !== 'examiner').slice(0, MAX_PIPS) : [];
  const busy =
    roles.find(({ phase }) => phase === 'retrying') ?? roles.find(({ phase }) => phase === 'thinking');
  const row = busy && roleRow(busy, now);
  const prefix =
    voters.length > 0
      ? voters.map((state) => roleRow(state, now).mark).join(' ')
      : (row?.mark ?? spinner(now));
  const room = width - Math.max(1, 2 * voters.length - 1) - 2;
  const awaitsExaminer = voters.length > 0 && voters.every(({ vote }) => vote);
  if (width < WIDE || !(row || awaitsExaminer)) return `${prefix}  ${fit(nameOf(target), room)}`;

  const column = Math.min(titleWidth, Math.floor(room / 2));
  if (!row) return `${prefix}  ${cell(nameOf(target), column)}  ${dim('awaits the examiner')}`;
  const label = fit(busy.phase === 'retrying' ? row.state : row.name, 16);
  const [words = ''] = row.words(room - column - Math.max(11, widthOf(label)) - 3, 1);
  return `${prefix}  ${cell(nameOf(target), column)}  ${row.paint(pad(label, 11))} ${words}`;
}

/** Many targets: those in flight, the bar and the running totals. */
export function manyScene(progress: RunProgress, { width, height }: Room, now: number): string[] {
  const summary = [
    progressBar(progress.ended, progress.total, timeLeft(progress, now), width),
    ...totals(progress, width),
  ];
  const room = Math.min(MAX_IN_FLIGHT, height - summary.length - 1);
  if (room < 1) return summary;
  const open = [...progress.open.values()];
  const shown = open.slice(0, open.length > room ? room - 1 : room);
  const titleWidth = widest(shown.map(nameOf));
  const flights = shown.map((target) => flightLine(target, titleWidth, width, now));
  const hidden = open.length - shown.length;
  return spaced([...flights, ...(hidden > 0 ? [dim(`${hidden} more in flight`)] : [])], summary);
}
