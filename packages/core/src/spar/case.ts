import type { ExamItem } from '../evidence/examine.js';
import type { Lead } from '../evidence/rulings.js';
import type { Workspace } from '../evidence/workspace.js';
import type { JsonObject } from '../json.js';
import type { Run } from '../run/run.js';
import type { Finding } from '../targets/findings/finding.js';
import { findingItem } from '../targets/findings/finding-target.js';
import type { AuditRow, SparFinding, SparRound } from './spar-report.js';

export type SparRole = 'antithesis' | 'thesis' | 'synthesis' | 'auditor';

/** What all of one debate's turns share. */
export interface Debate {
  run: Run;
  models: Record<SparRole, string>;
  workspace: Workspace | undefined;
  leads: Lead[];
}

/** One finding, and what the debate has made of it so far. */
export interface Case {
  readonly index: number;
  readonly filed: SparFinding;
  current: SparFinding;
  /** The round that pruned it. */
  prunedBy?: SparRound;
  readonly rounds: SparRound[];
  audit?: AuditRow;
  reverted?: boolean;
}

export function openCase(given: Finding, index: number): Case {
  // One from an earlier report still carries that debate's outcome, which would pass for this one's.
  const { status, reason, citation, unlabelled, ...finding } = given as Finding & JsonObject;
  const { confidence = 'HUNCH', original = given } = finding;
  const filed: SparFinding = { ...finding, id: `F${index + 1}`, confidence, original };
  if (unlabelled || !finding.confidence) filed.unlabelled = true;
  return { index, filed, current: filed, rounds: [] };
}

export const isChanged = ({ filed, current, prunedBy }: Case): boolean =>
  prunedBy !== undefined || current !== filed;

export const wasHeard = (rounds: readonly SparRound[]): boolean =>
  rounds.some(({ verdict }) => verdict !== 'ERROR');

/** A finding as the debaters read it. */
export function caseItem(finding: SparFinding): ExamItem {
  const item = findingItem(finding, finding.id);
  return { ...item, text: `${item.text}\nConfidence: ${finding.confidence}` };
}
