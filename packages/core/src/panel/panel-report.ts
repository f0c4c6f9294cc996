import type { Lead } from '../evidence/rulings.js';
import type { Vote } from '../run/statements.js';
import type { RunSummary } from '../run-summary.js';
import { isUnread, type OmittedFile } from '../targets/diff/diff-file.js';
import type { Finding } from '../targets/findings/finding.js';
import type { TargetSummary } from '../targets/target.js';
import type { Aggregate, Outcome } from './aggregate-votes.js';
import { standingObjections } from './vote.js';

export interface PanelResult extends Aggregate {
  target: TargetSummary;
  /** In the order of the lenses. */
  votes: Vote[];
  /** What the examiner noticed in passing. Nobody has ruled on these, and they decide nothing. */
  leads?: Lead[];
}

export interface PanelReport extends RunSummary {
  schemaVersion: 1;
  command: 'panel';
  /** `skipped` means that there was nothing to review. */
  outcome: Outcome | 'skipped';
  results: PanelResult[];
  omitted: OmittedFile[];
}

function overallOutcome(
  results: readonly PanelResult[],
  omitted: readonly OmittedFile[],
): PanelReport['outcome'] {
  const has = (outcome: Outcome): boolean => results.some((result) => result.outcome === outcome);
  if (has('refuted')) return 'refuted';
  if (has('inconclusive') || omitted.some(isUnread)) return 'inconclusive';
  return has('survived') ? 'survived' : 'skipped';
}

export function panelReport(
  results: PanelResult[],
  omitted: readonly OmittedFile[],
  summary: RunSummary,
): PanelReport {
  const outcome = overallOutcome(results, omitted);
  return { schemaVersion: 1, command: 'panel', outcome, results, omitted: [...omitted], ...summary };
}

/** The objections that stand, as findings. */
export function panelStanding({ results }: PanelReport): Finding[] {
  return results.flatMap(({ target, votes }) =>
    standingObjections(votes).map(({ lens, severity, killShot, reasoning, citation }) => {
      const cited = citation && { file: citation.file, line: citation.removed ? null : citation.line };
      return {
        title: killShot ?? reasoning,
        description: target.kind === 'diff' ? reasoning : `Against "${target.title}": ${reasoning}`,
        location: cited ?? target.location,
        quote: citation?.quote,
        severity,
        rule: `refute/${lens}`,
      };
    }),
  );
}
