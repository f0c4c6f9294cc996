import { type ExamItem, type Examination, examine } from '../evidence/examine.js';
import type { Run } from '../run/run.js';
import type { Ruling } from '../run/statements.js';
import { PROOF_EXAMINER_BRIEF } from './probe-prompt.js';
import type { Proof } from './proof.js';
import { describeProof } from './proof-view.js';
import { type Proving, writeProbe } from './write-probe.js';

/** Probes share the machine, and one that is starved would run out of time. */
export const PROOFS_AT_ONCE = 2;

const SECOND_LOOK =
  'A probe was run for the item, and saw what correct code would show. The finding may be false, or the probe may have missed its trigger. Rule again, knowing that.';

export interface Proved {
  proof: Proof;
  /** The examiner's new ruling on a finding that was not reproduced. */
  ruling?: Ruling;
}

function withProbe(item: ExamItem, proof: Proof): ExamItem {
  const text = `${item.text}\n\nThe probe, ${proof.path}:\n${proof.content}\nRun as: ${proof.command}\nResult: ${describeProof(proof)}`;
  return { ...item, text };
}

/** Runs a finding, and has the examiner read what was run. `brief` is that of its first examination. */
export async function prove(
  run: Run,
  item: ExamItem,
  { brief, ...proving }: Proving & Pick<Examination, 'brief'>,
): Promise<Proved> {
  const { speaker, subject, evidence, allowance } = proving;
  const proof = await writeProbe(run, item, proving);
  const ask = async (question: Pick<Examination, 'brief' | 'needsCitation'>): Promise<Ruling> => {
    const examination = { ...question, speaker, subject, evidence, allowance };
    const { examined } = await examine(run, [withProbe(item, proof)], examination);
    return examined[0]?.ruling as Ruling;
  };

  const proved: Proved = { proof };
  if (proof.result === 'proved') {
    const { verdict, rationale } = await ask({ brief: PROOF_EXAMINER_BRIEF, needsCitation: [] });
    proved.proof =
      verdict === 'upheld'
        ? { ...proof, reason: rationale }
        : { ...proof, result: 'inconclusive', reason: `The examiner did not accept the probe: ${rationale}` };
  } else if (proof.result === 'not-reproduced') {
    const ruling = await ask({ brief: `${brief}\n\n${SECOND_LOOK}`, needsCitation: ['overruled'] });
    if (!ruling.errorCode) proved.ruling = ruling;
  }
  run.emit({ type: 'proof', speaker, finding: item.id, proof: proved.proof });
  return proved;
}
