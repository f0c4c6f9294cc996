import { toRefuteError } from '../errors.js';
import type { Allowance } from '../evidence/allowance.js';
import type { Evidence } from '../evidence/citation.js';
import type { ExamItem } from '../evidence/examine.js';
import { excerptAt } from '../evidence/excerpt.js';
import { inquiryInstructions, presentItems } from '../evidence/inquiry-prompt.js';
import { investigate } from '../evidence/investigate.js';
import type { Speaker } from '../llm/client.js';
import { fence } from '../llm/fence.js';
import { unusable } from '../llm/parse-reply.js';
import type { Run } from '../run/run.js';
import { MAX_TRIES, PROBE_FORMAT, PROBE_SHAPE, PROVER_BRIEF, type ProbeReply } from './probe-prompt.js';
import { type Proof, unproved } from './proof.js';
import type { Probe, ProbeRun, ProbeSide, Sandbox } from './sandbox.js';
import { type Control, tryProbe } from './try-probe.js';

const MAX_OUTPUT_SHOWN = 4000;

export interface Proving {
  sandbox: Sandbox;
  speaker: Speaker;
  /** What the finding is about, already fenced. */
  subject?: string;
  evidence: Evidence;
  /** Each is tried where the one before it cannot run the probe. */
  controls: readonly Control[];
  allowance?: Allowance;
  signal?: AbortSignal;
}

function describeControls(controls: readonly Control[]): string {
  const named = controls.map((side) =>
    side.kind === 'before'
      ? 'the code before the change'
      : `the code with this in place of line ${side.fix.line} of ${side.fix.file}:\n${fence('fix', side.fix.text)}`,
  );
  return `The control is ${named.join(' or, where that cannot run the probe, ')}`;
}

/** Has a model write a probe, and runs it, up to three times. It never rejects. */
export async function writeProbe(run: Run, item: ExamItem, proving: Proving): Promise<Proof> {
  const { sandbox, speaker, subject, evidence, controls, allowance, signal } = proving;
  const { workspace } = evidence;
  let proof = unproved('The model gave no probe.');
  let hasObserved = false;

  const runOn = async (probe: Probe, side: ProbeSide): Promise<ProbeRun> => {
    const about = { speaker, finding: item.id, try: proof.tries, side: side.kind };
    run.emit({ type: 'probe-start', ...about, command: probe.command });
    const ran = await sandbox.run(probe, side, { signal }).catch((thrown): ProbeRun => {
      const error = toRefuteError(thrown);
      if (error.code !== 'input') throw error;
      return { observed: null, output: error.message };
    });
    const observed = ran.observed?.trim() || null;
    hasObserved ||= observed !== null;
    run.emit({ type: 'probe-end', ...about, observed, limit: ran.limit });
    return { ...ran, observed };
  };

  const act = async (reply: ProbeReply): Promise<string[]> => {
    const { lookups, path, content, command } = reply;
    if (lookups.length > 0) return [];
    if (!command) {
      proof = { ...proof, reason: `No probe was written: ${reply.predicted || 'the model gave no reason.'}` };
      return [];
    }
    // A model that has seen a value could otherwise predict it.
    const { expected, predicted } = hasObserved ? proof : reply;
    const probe = { path, content, command };
    proof = { ...proof, ...probe, expected, predicted, tries: proof.tries + 1 };
    const { retryWith, ...trial } = await tryProbe((side) => runOn(probe, side), proof, controls);
    proof = { ...proof, ...trial };
    if (retryWith === undefined || proof.tries === MAX_TRIES) return [];
    const fixed = hasObserved ? ' "expected" and "predicted" stay as they are.' : '';
    return [
      `${trial.reason} Mend it and send it again.${fixed} It printed:\n${retryWith.slice(-MAX_OUTPUT_SHOWN)}`,
    ];
  };

  try {
    const request = [
      subject,
      `What is installed:\n${fence('sandbox', sandbox.description)}`,
      presentItems([item], [workspace && (await excerptAt(workspace, item))]),
      describeControls(controls),
    ];
    await investigate(run, speaker, {
      messages: [
        { role: 'system', content: inquiryInstructions(PROVER_BRIEF, PROBE_SHAPE, evidence, allowance) },
        { role: 'user', content: request.filter(Boolean).join('\n\n') },
      ],
      format: PROBE_FORMAT,
      workspace,
      maxTurns: 5 + MAX_TRIES,
      allowance: allowance && { ...allowance, turns: allowance.turns + MAX_TRIES },
      act,
      async check(reply) {
        const { command, expected, predicted } = reply;
        if (command && !hasObserved && (!expected || !predicted || expected === predicted))
          throw unusable('"expected" and "predicted" must both be given, and differ');
        return reply;
      },
    });
    return proof;
  } catch (error) {
    return { ...proof, result: 'inconclusive', reason: `It was not run: ${toRefuteError(error).message}` };
  }
}
