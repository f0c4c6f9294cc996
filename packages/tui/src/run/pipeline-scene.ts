import { quoted, type Room, spaced } from '../layout/parts.js';
import { dim, mark } from '../layout/theme.js';
import { roleRow } from '../rows/role-row.js';
import type { RoleState } from '../rows/role-state.js';
import { fitRows, stackRows } from '../rows/row-list.js';
import type { OpenTarget } from './run-progress.js';

/** From this height on there is room for a long task. */
const ROOMY = 13;
/** What a step takes with its words and a gap. */
const AIRY_STEP = 3.5;
const IN_BRIEF = { rest: 0, turn: 1, busy: 0, objection: 0 };

/** What is over, what is under way, and who is still to come. */
function steps({ past, roles }: OpenTarget): RoleState[] {
  const isQueued = ({ phase }: RoleState): number => Number(phase === 'queued');
  return [...past, ...[...roles.values()].sort((a, b) => isQueued(a) - isQueued(b))];
}

/** `adversarialize`: the roles one after another, each with what it handed on. */
export function pipelineScene(target: OpenTarget, { width, height }: Room, now: number): string[] {
  const task = quoted(target.title, width, height >= ROOMY ? 3 : 1);
  const rows = steps(target).map((state) => roleRow(state, now));
  const room = { width, height: Math.max(1, height - task.length - 1) };
  return spaced(task, fitRows(rows, room, { chained: true, airy: room.height >= AIRY_STEP * rows.length }));
}

/** The pipeline as it ended. The report that follows has the words in full. */
export function pipelineLines(target: OpenTarget, width: number): string[] {
  const rows = steps(target).map((state) => ({
    ...roleRow(state, 0),
    ...(state.phase === 'queued' && { mark: mark('quiet'), state: 'not called', paint: dim }),
  }));
  return ['', ...spaced(quoted(target.title, width, 3), stackRows(rows, width, IN_BRIEF, { chained: true }))];
}
