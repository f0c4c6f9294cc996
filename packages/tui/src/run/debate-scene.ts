import { type Room, rule, spaced } from '../layout/parts.js';
import { dim } from '../layout/theme.js';
import { roleRow } from '../rows/role-row.js';
import type { RoleState } from '../rows/role-state.js';
import { fitRows, stackRows } from '../rows/row-list.js';
import { progressBar } from './many-scene.js';
import type { OpenTarget, RunProgress } from './run-progress.js';

/** A heading and a line for each debater, and a gap. */
const MIN_DEBATE_HEIGHT = 5;
const IN_FULL = { rest: 0, turn: 5, busy: 0, objection: 0 };

function heading({ title, round }: OpenTarget, width: number): string {
  if (!round) return rule('Audit', width);
  return rule(`Round ${round.number}${round.stability ? ', stability' : ''}`, width, title);
}

/** A round that is over. */
export function roundLines(target: OpenTarget, width: number): string[] {
  const rows = [...target.roles.values()].filter(({ turn }) => turn).map((state) => roleRow(state, 0));
  return ['', heading(target, width), ...stackRows(rows, width, IN_FULL, { chained: true })];
}

/** The auditor does not believe what the debate made of a finding. The report has the rest of the audit. */
export function doubtLines(title: string, state: RoleState, width: number): string[] {
  return ['', rule('Audit', width, title), ...stackRows([roleRow(state, 0)], width, IN_FULL)];
}

/** `spar`: the round under way in each debate, turn by turn. */
export function debateScene(progress: RunProgress, { width, height }: Room, now: number): string[] {
  const debates = [...progress.open.values()].filter(({ roles }) => roles.size > 0);
  const shown = debates.slice(0, Math.max(1, Math.floor((height - 2) / MIN_DEBATE_HEIGHT)));
  const each = Math.max(1, Math.floor((height - 2) / shown.length) - 2);
  const rounds = shown.map((debate) => {
    const rows = [...debate.roles.values()].map((state) => roleRow(state, now));
    return [heading(debate, width), ...fitRows(rows, { width, height: each }, { chained: true })];
  });
  const hidden = debates.length - shown.length;
  return spaced(...rounds, [
    ...(hidden > 0 ? [dim(`${hidden} more in session`)] : []),
    progressBar(progress.debated.size, progress.total, 'debated', width),
  ]);
}
