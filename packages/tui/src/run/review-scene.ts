import { type Room, rule, spaced } from '../layout/parts.js';
import { roleRow } from '../rows/role-row.js';
import { fitRows } from '../rows/row-list.js';
import { findingRows } from './finding-rows.js';
import type { RunProgress } from './run-progress.js';

/** The findings' heading and the gap above it. */
const HEADING_HEIGHT = 2;
const MIN_ROLES_HEIGHT = 5;

/** `review`: what each refuter and the examiner are reading, and under them the findings so far. */
export function reviewScene(progress: RunProgress, { width, height }: Room, now: number): string[] {
  // The last target is the examination.
  const parts = progress.total - 1;
  const rows = [...progress.open].flatMap(([index, { roles }]) =>
    [...roles.values()].map((role) => {
      const row = roleRow(role, now);
      return parts > 1 && index < parts ? { ...row, name: `${index + 1}/${parts} ${row.name}` } : row;
    }),
  );
  const { findings } = progress.review;
  const room = height - Math.min(MIN_ROLES_HEIGHT, Math.ceil(height / 2)) - HEADING_HEIGHT;
  const found =
    findings.length > 0 && room > 0
      ? [rule('Findings', width), ...findingRows(findings, { width, height: room }, now)]
      : [];
  const rolesHeight = Math.max(1, height - (found.length > 0 ? found.length + 1 : 0));
  return spaced(fitRows(rows, { width, height: rolesHeight }), found);
}
