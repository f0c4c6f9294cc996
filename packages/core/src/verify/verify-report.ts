import type { Examined } from '../evidence/examine.js';
import type { Proof } from '../proof/proof.js';
import type { FindingSeverity } from '../run/statements.js';
import type { RunSummary } from '../run-summary.js';
import type { Citation } from '../targets/citation.js';
import type { Finding } from '../targets/findings/finding.js';
import { describePlace } from '../targets/target.js';
import { reachesBar } from './severity-gate.js';

const VERDICTS = {
  upheld: 'REFUTER-CONFIRMED',
  overruled: 'REFUTER-REFUTED',
  unresolved: 'REFUTER-UNRESOLVED',
} as const;

export interface VerifiedFinding
  extends Pick<Finding, 'description' | 'location' | 'severity' | 'rule' | 'replacement'> {
  original_title: string;
  /** A file with a symbol or a quote; '' when the finding names no place. */
  original_location: string;
  verdict: (typeof VERDICTS)[keyof typeof VERDICTS];
  /** The checked citation as a string; '' when there is none. */
  evidence: string;
  rationale: string;
  citation: Citation | null;
  /** Whether a call for it ended in an error. */
  reduced: boolean;
  /** What came of running it, when proofs were asked for. */
  proof?: Proof;
  /** The finding as it was read. */
  original: unknown;
}

export interface VerifiedLead {
  title: string;
  location: string;
  description: string;
  /** Whether a second pass upheld it with a checked citation, which makes it a finding. */
  verified: boolean;
  rationale: string;
  citation: Citation | null;
}

export interface VerifyReport extends RunSummary {
  schemaVersion: 1;
  command: 'verify';
  /** `n/a` when none was asked. */
  model: string;
  /** `no`: there was nothing to verify. `skipped`: no ruling was obtained. */
  pass: 'yes' | 'no' | 'skipped';
  /** The least severity that fails the run. Without it, every finding that stands does. */
  failOn?: FindingSeverity;
  findings: VerifiedFinding[];
  leads: VerifiedLead[];
  notes: Array<'cross-model-unresolved' | 'cross-model-refuter-failed'>;
  integrity: string;
}

export const failsVerify = ({ verdict, severity }: VerifiedFinding, failOn?: FindingSeverity): boolean =>
  verdict !== VERDICTS.overruled && reachesBar(severity, failOn);

export function verifiedFinding(
  finding: Finding,
  { ruling, placeProblem }: Pick<Examined<unknown>, 'ruling' | 'placeProblem'>,
): VerifiedFinding {
  const { title, description, location, quote, severity, rule, replacement, original = finding } = finding;
  const { citation } = ruling;
  // With its place unread and no other code cited, nothing was checked, whatever the model says.
  const unchecked = placeProblem !== undefined && !citation;
  return {
    original_title: title,
    original_location: describePlace(location, quote),
    verdict: VERDICTS[unchecked ? 'unresolved' : ruling.verdict],
    evidence: describePlace(citation, citation?.quote),
    rationale: unchecked ? `Could not be checked: ${placeProblem} ${ruling.rationale}` : ruling.rationale,
    citation,
    reduced: ruling.errorCode !== undefined,
    ...(description && { description }),
    ...(location && { location }),
    ...(severity && { severity }),
    ...(rule && { rule }),
    ...(replacement && { replacement }),
    original,
  };
}

export function verifyReport(
  { model, pass, findings, leads }: Pick<VerifyReport, 'model' | 'pass' | 'findings' | 'leads'>,
  summary: RunSummary,
): VerifyReport {
  const [confirmed, refuted, unresolved] = Object.values(VERDICTS).map(
    (verdict) => findings.filter((finding) => finding.verdict === verdict).length,
  );
  const promoted = leads.filter(({ verified }) => verified).length;
  const notes: VerifyReport['notes'] = [];
  if (pass === 'skipped') notes.push('cross-model-refuter-failed');
  if (unresolved) notes.push('cross-model-unresolved');
  const integrity = `Refuter pass: ${pass}; confirmed=${confirmed}, refuted=${refuted}, unresolved=${unresolved}, leads-verified=${promoted}, model=${model}`;
  return { schemaVersion: 1, command: 'verify', model, pass, findings, leads, notes, integrity, ...summary };
}

/** The findings that were not refuted, and the leads that were verified. */
export function verifyStanding({ findings, leads }: VerifyReport): Finding[] {
  const kept = findings
    .filter(({ verdict }) => verdict !== VERDICTS.overruled)
    .map(
      ({
        original_title,
        original_location,
        description,
        location,
        severity,
        rule,
        replacement,
        original,
      }) => {
        const quote = /`(.+)`$/.exec(original_location)?.[1];
        return {
          title: original_title,
          description,
          location,
          quote,
          severity,
          rule,
          ...(replacement && { replacement }),
          original,
        };
      },
    );
  const promoted = leads
    .filter(({ verified }) => verified)
    .map(({ title, description, citation }) => ({
      title,
      description,
      ...(citation && { location: { file: citation.file, line: citation.line }, quote: citation.quote }),
    }));
  return [...kept, ...promoted];
}
