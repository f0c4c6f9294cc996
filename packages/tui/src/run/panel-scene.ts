import { count, type Tally } from '@refute/core';
import { quoted, type Room, rule, spaced } from '../layout/parts.js';
import { fit } from '../layout/text.js';
import { dim, PAINT } from '../layout/theme.js';
import { roleRow } from '../rows/role-row.js';
import { fitRows } from '../rows/row-list.js';
import type { OpenTarget } from './run-progress.js';

const ONE_SUFFICES = 'one is enough, if the examiner upholds it';
const MAX_PIPS = 12;
/** From this height on there is room for blank lines and a long title. */
const ROOMY = 16;
/** What all but the rows take at most, and what a row with a gap after it usually does. */
const AIRY = { rest: 11, row: 3.5 };

function tallyLine({ objections, threshold, oneSuffices }: Tally, out: number, width: number): string {
  const waiting = out > 0 ? ` · ${out} still out` : '';
  if (oneSuffices) {
    return fit(`${count(objections, 'objection')}${waiting} · ${ONE_SUFFICES}`, width);
  }
  const pips = Math.min(Math.max(objections, threshold ?? 1), MAX_PIPS, Math.floor(width / 6));
  const filled = Math.min(objections, pips);
  const gauge = PAINT.bad('● '.repeat(filled)) + dim('○ '.repeat(pips - filled));
  const room = width - 2 * pips - 1;
  const long = `${count(objections, 'objection')}, ${threshold ? `threshold ${threshold}` : 'calibrated'}`;
  const standing = fit(long, room);
  return `${gauge} ${standing}${long.length + waiting.length <= room ? dim(waiting) : ''}`;
}

/** One target before the panel: a row a refuter, the tally, and then the cross-examination. */
export function panelScene(
  { title, roles, tally }: OpenTarget,
  { width, height }: Room,
  now: number,
): string[] {
  const isRoomy = height >= ROOMY;
  const examiner = roles.get('examiner');
  const refuters = [...roles.values()].filter((state) => state !== examiner);
  const out = refuters.filter(({ vote }) => !vote).length;

  const target = quoted(title, width, isRoomy ? 3 : 1);
  const standing = tally ? [tallyLine(tally, out, width)] : [];
  const examination = examiner
    ? [
        ...(isRoomy ? [rule('Cross-examination', width)] : []),
        ...fitRows([roleRow(examiner, now)], { width, height: height > ROOMY + 4 ? 4 : 2 }),
      ]
    : [];
  const arrange = (rows: string[]): string[] => {
    const groups = [target, rows, standing, examination];
    return isRoomy ? spaced(...groups) : groups.flat();
  };
  const rows = refuters.map((state) => roleRow(state, now));
  const airy = height >= AIRY.rest + AIRY.row * rows.length;
  return arrange(fitRows(rows, { width, height: Math.max(1, height - arrange(['']).length + 1) }, { airy }));
}
