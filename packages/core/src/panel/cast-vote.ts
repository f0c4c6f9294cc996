import { toRefuteError } from '../errors.js';
import { checkCitation, type Evidence, hasCode } from '../evidence/citation.js';
import { investigate } from '../evidence/investigate.js';
import type { Speaker } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import type { Run } from '../run/run.js';
import type { Vote } from '../run/statements.js';
import type { RefuterPrompt } from './refuter-prompt.js';
import {
  isObjection,
  NO_VERDICT,
  requireConsistent,
  type Verdict,
  type VerdictReply,
  verdictFormat,
} from './verdict.js';

function toVote({ role, model }: Speaker, verdict: Verdict): Vote {
  const { severity, confidence, explanation, killShot, citation } = verdict;
  const objects = isObjection(verdict);
  return {
    lens: role,
    model,
    status: objects ? 'refuted' : verdict.abstain ? 'abstained' : 'holds',
    severity,
    confidence,
    reasoning: explanation,
    killShot: objects ? killShot || explanation || 'The refuter gave no reason.' : null,
    citation,
    ruling: null,
    error: null,
  };
}

/** Asks one refuter. It never rejects: a failure is a vote with the status `error`. */
export async function castVote(
  run: Run,
  speaker: Speaker,
  { offersLookups, ...prompt }: RefuterPrompt,
  evidence: Evidence,
): Promise<Vote> {
  let unheard: Verdict | undefined;
  const check = async (reply: VerdictReply): Promise<VerdictReply> => {
    // One who still asks to see more cannot tell, whatever else the reply says.
    if (reply.lookups.length > 0 && !isObjection(reply))
      return { ...reply, abstain: true, severity: 'none', citation: null };
    requireConsistent(reply);
    if (!isObjection(reply) || !reply.citation || !hasCode(evidence)) return { ...reply, citation: null };
    const citation = await checkCitation(reply.citation, evidence);
    if (citation) return { ...reply, citation };
    unheard = { ...reply, citation: null };
    throw unusable("the citation's quote is not in the file that it names; quote a whole line exactly");
  };

  try {
    const workspace = offersLookups ? evidence.workspace : undefined;
    const inquiry = { ...prompt, format: verdictFormat(offersLookups), workspace, check };
    return toVote(speaker, await investigate(run, speaker, inquiry));
  } catch (thrown) {
    const { code, message } = toRefuteError(thrown);
    const errorCode = unheard && code !== 'pending' ? 'citation' : code;
    return { ...toVote(speaker, unheard ?? NO_VERDICT), status: 'error', error: message, errorCode };
  }
}
