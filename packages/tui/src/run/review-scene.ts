import { formatLocation } from '@refute/core';
import { type Room, rule, spaced } from '../layout/parts.js';
import { accent } from '../layout/theme.js';
import { type Row, roleRow } from '../rows/role-row.js';
import type { RoleState } from '../rows/role-state.js';
import { fitRows } from '../rows/row-list.js';
import { findingRows } from './finding-rows.js';
import type { LiveFinding } from './review-progress.js';
import type { RunProgress } from './run-progress.js';

/** The findings' heading and the gap above it. */
const HEADING_HEIGHT = 2;
const MIN_ROLES_HEIGHT = 5;

/** The examiner until it has ruled, and each writer of a probe while it works. The findings show the rest. */
function closingRows(role: RoleState, findings: readonly LiveFinding[], now: number): Row[] {
  const row = roleRow(role, now);
  // A prover's role ends in the id of its finding.
  const proving = findings.find(({ ruled }) => ruled && role.role.endsWith(ruled.id));
  if (proving?.proof) return [];
  if (proving) {
    const state = `${row.state || 'waiting'} · ${formatLocation(proving.location)}`;
    return [{ ...row, name: 'prover', state, ...(role.command && { words: () => [] }) }];
  }
  if (findings.length === 0 || findings.some(({ ruled }) => !ruled)) return [row];
  return [{ ...row, mark: accent('●'), state: 'done', paint: accent, rank: 'done' }];
}

/** `review`: what each refuter and the examiner are reading, and under them the findings so far. */
export function reviewScene(progress: RunProgress, { width, height }: Room, now: number): string[] {
  // The last target is the examination.
  const parts = progress.total - 1;
  const { findings } = progress.review;
  const rows = [...progress.open].flatMap(([index, { roles }]) =>
    [...roles.values()].flatMap((role) => {
      if (index === parts) return closingRows(role, findings, now);
      const row = roleRow(role, now);
      return parts > 1 ? { ...row, name: `${index + 1}/${parts} ${row.name}` } : row;
    }),
  );
  const room = height - Math.min(MIN_ROLES_HEIGHT, Math.ceil(height / 2)) - HEADING_HEIGHT;
  const found =
    findings.length > 0 && room > 0
      ? [rule('Findings', width), ...findingRows(findings, { width, height: room }, now)]
      : [];
  const rolesHeight = Math.max(1, height - (found.length > 0 ? found.length + 1 : 0));
  return spaced(fitRows(rows, { width, height: rolesHeight }), found);
}
