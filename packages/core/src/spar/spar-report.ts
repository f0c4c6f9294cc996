import type { RunSummary } from '../run-summary.js';
import type { Citation } from '../targets/citation.js';
import type { ConfidenceLabel, Finding } from '../targets/findings/finding.js';

export interface SparFinding extends Finding {
  id: string;
  confidence: ConfidenceLabel;
  /** It came with no label, so it was debated as a `HUNCH`. */
  unlabelled?: true;
}

/** The label that the finding's source or the debate gave it, if either did. */
export const givenConfidence = ({ confidence, unlabelled }: SparFinding): ConfidenceLabel | undefined =>
  unlabelled && confidence === 'HUNCH' ? undefined : confidence;

export interface SparRound {
  round: number;
  /** The finding's id. */
  challenged: string;
  /** `UNRESOLVED`: a verdict that lacked its citation or its revision. `ERROR`: a call failed. */
  verdict: 'UPHELD' | 'REFUTED' | 'MODIFIED' | 'UNRESOLVED' | 'ERROR';
  /** The synthesis's reason, or what went wrong. */
  update: string;
  /** Whether the finding had been ruled on before. */
  stability: boolean;
  antithesis: string;
  thesis: string;
  citation: Citation | null;
}

export interface AuditRow {
  id: string;
  /** That the debate was only ticking boxes. */
  risk: 'LOW' | 'MODERATE' | 'HIGH';
  verdict: 'GENUINE' | 'MANUFACTURED';
  rationale: string;
  /** False when the auditor gave no row: the verdict is then the presumption, and a change is undone. */
  audited: boolean;
}

export interface SparReport extends RunSummary {
  schemaVersion: 1;
  command: 'spar';
  /** Whether the debate came to rest, rather than hit its cap or failed. */
  stable: boolean;
  rounds: SparRound[];
  /** Those that stand, as revised. `reverted`: the audit undid what the debate did to it. */
  findings: Array<SparFinding & { status: 'upheld' | 'modified' | 'reverted' | 'unresolved' }>;
  pruned: Array<SparFinding & { reason: string; citation: Citation | null }>;
  audit: AuditRow[];
  /** Issues that the debate stumbled on. Nobody has checked them, and they are never findings. */
  leads: Array<{ title: string; location: string; description: string }>;
  models: string[];
}

export function sparStanding({ findings }: SparReport): Finding[] {
  return findings.map((standing) => {
    const { id, status, unlabelled, ...finding } = standing;
    return { ...finding, confidence: givenConfidence(standing) };
  });
}
