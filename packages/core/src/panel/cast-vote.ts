import { toRefuteError } from '../errors.js';
import { checkCitation, type Evidence, hasCode } from '../evidence/citation.js';
import { ask } from '../llm/ask.js';
import type { Speaker } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import type { Run } from '../run/run.js';
import type { Vote } from '../run/statements.js';
import type { RefuterPrompt } from './refuter-prompt.js';
import { isObjection, VERDICT_FORMAT, type Verdict } from './verdict.js';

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

const SILENCE: Verdict = {
  explanation: '',
  abstain: false,
  severity: 'none',
  refuted: false,
  confidence: 0,
  killShot: '',
  citation: null,
};

/** Asks one refuter. It never rejects: a failure is a vote with the status `error`. */
export async function castVote(
  run: Run,
  speaker: Speaker,
  prompt: RefuterPrompt,
  evidence: Evidence,
): Promise<Vote> {
  let unheard: Verdict | undefined;
  const check = async (verdict: Verdict): Promise<Verdict> => {
    if (!isObjection(verdict) || !verdict.citation || !hasCode(evidence))
      return { ...verdict, citation: null };
    const citation = await checkCitation(verdict.citation, evidence);
    if (citation) return { ...verdict, citation };
    unheard = { ...verdict, citation: null };
    throw unusable("the citation's quote is not in the file that it names; quote a whole line exactly");
  };

  try {
    const question = { ...prompt, model: speaker.model, format: VERDICT_FORMAT, check };
    return toVote(speaker, await ask(run.clientFor(speaker), question));
  } catch (thrown) {
    const { code, message } = toRefuteError(thrown);
    const errorCode = unheard && code !== 'pending' ? 'citation' : code;
    return { ...toVote(speaker, unheard ?? SILENCE), status: 'error', error: message, errorCode };
  }
}
