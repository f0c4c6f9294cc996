import type { ExamItem, Examination } from '../evidence/examine.js';
import { unproved } from '../proof/proof.js';
import { prove } from '../proof/prove.js';
import type { Proving } from '../proof/write-probe.js';
import type { Run } from '../run/run.js';
import type { Finding } from '../targets/findings/finding.js';
import { type VerifiedFinding, verifiedFinding } from './verify-report.js';

/** Runs an examined finding. There is no earlier code to compare with, so the control is its own fix. */
export async function proveFinding(
  run: Run,
  item: ExamItem & { finding: Finding },
  verified: VerifiedFinding,
  proving: Omit<Proving, 'controls'> & Pick<Examination, 'brief'>,
): Promise<VerifiedFinding> {
  const { location, replacement } = item.finding;
  if (verified.reduced) return { ...verified, proof: unproved('It was not examined, so it was not run.') };
  if (!location || !replacement) {
    const reason = 'It comes with no fix, so there is no correct code to compare a run with.';
    return { ...verified, proof: { ...unproved(reason), control: 'fix' } };
  }

  const controls = [{ kind: 'fix', fix: { file: location.file, ...replacement } }] as const;
  const proved = await prove(run, item, { ...proving, controls });
  const proof = { ...proved.proof, control: 'fix' } as const;
  if (proved.ruling) return { ...verifiedFinding(item.finding, { ruling: proved.ruling }), proof };
  if (proof.result !== 'proved' || verified.verdict === 'REFUTER-CONFIRMED') return { ...verified, proof };
  return { ...verified, verdict: 'REFUTER-CONFIRMED', rationale: proof.reason, proof };
}
