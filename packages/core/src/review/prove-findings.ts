import type { Speaker } from '../llm/client.js';
import { unproved } from '../proof/proof.js';
import { PROOFS_AT_ONCE, prove } from '../proof/prove.js';
import type { Sandbox } from '../proof/sandbox.js';
import type { Control } from '../proof/try-probe.js';
import { findingAsItem, subjectFor } from './present-findings.js';
import { presentMentions } from './present-mentions.js';
import { RULING_BRIEF } from './prompts.js';
import type { ReviewContext } from './review-context.js';
import { failsReview, type ReviewFinding } from './review-report.js';

function controlsOf({ location: { file, line }, replacement }: ReviewFinding): Control[] {
  if (replacement === undefined || line === null) return [{ kind: 'before' }];
  return [{ kind: 'before' }, { kind: 'fix', fix: { file, line, endLine: line, text: replacement } }];
}

async function proveFinding(
  context: ReviewContext,
  finding: ReviewFinding,
  sandbox: Sandbox,
  examiner: Speaker,
): Promise<ReviewFinding> {
  const { run, options, evidence, spending } = context;
  if (finding.quoteIn === 'summary')
    return { ...finding, proof: unproved('It is about the summary, which cannot be run.') };
  const { proof, ruling } = await prove(run, findingAsItem(finding.id, finding), {
    sandbox,
    speaker: { ...examiner, role: `prover ${finding.id}` },
    brief: RULING_BRIEF,
    subject: [subjectFor(context, [finding]), await presentMentions(evidence.workspace, [finding])]
      .filter(Boolean)
      .join('\n\n'),
    evidence,
    controls: controlsOf(finding),
    allowance: spending.allowance,
    signal: options.signal,
  });
  if (proof.result === 'proved') return { ...finding, status: 'proved', proof };
  if (!ruling) return { ...finding, proof };
  const status = ruling.verdict === 'overruled' && !finding.new ? 'fixed' : ruling.verdict;
  return {
    ...finding,
    status,
    rationale: ruling.rationale,
    evidence: ruling.citation ?? finding.evidence,
    proof,
  };
}

/** Whether a finding would block, and nothing has been run for it on this code. */
export const awaitsProof = (
  finding: ReviewFinding,
  { sandbox, failOn = 'major' }: ReviewContext['options'],
): boolean =>
  sandbox !== undefined && failsReview(finding, failOn) && !finding.unexamined && !finding.proof?.tries;

export function proveFindings(
  context: ReviewContext,
  findings: readonly ReviewFinding[],
  examiner: Speaker,
): Promise<ReviewFinding[]> {
  const { run, options, spending } = context;
  const { sandbox } = options;
  const proveOne = async (finding: ReviewFinding): Promise<ReviewFinding> => {
    if (!sandbox || !awaitsProof(finding, options)) return finding;
    const proved = await spending.during(() => proveFinding(context, finding, sandbox, examiner));
    run.emit({ type: 'finding', keys: [], finding: proved });
    return proved;
  };
  return run.map(findings, proveOne, PROOFS_AT_ONCE);
}
