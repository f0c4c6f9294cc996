import { checkCitation, type Evidence } from '../evidence/citation.js';
import { type ExamItem, examine } from '../evidence/examine.js';
import type { Lead } from '../evidence/rulings.js';
import type { Speaker } from '../llm/client.js';
import type { Run } from '../run/run.js';
import type { Vote } from '../run/statements.js';
import { formatLocation, type Target } from '../targets/target.js';
import { clip } from '../text.js';
import { BAR, presentTarget } from './refuter-prompt.js';

/** Room for the words of one objection: a short claim needs little, a diff more. */
const OBJECTION_LENGTH = { claim: 380, finding: 1200, diff: 1200 };

const BRIEF = `You are a neutral examiner. Skeptics were told to break the target, and often object to what is sound. Each item is an objection. Work it through yourself; agreement among them proves nothing.

${BAR}

Uphold an objection if it is true and shows a fatal or major flaw, or a real attempt to steer the review. Overrule it if it is mistaken, misreads the target or is minor. If you cannot tell, it is unresolved.`;

const DIFF_BRIEF = `${BRIEF} To overrule, cite the code after the change that shows why. Where the repository and the diff differ, the diff is right.`;

function toItem({ lens, killShot, reasoning, citation }: Vote, kind: Target['kind']): ExamItem {
  const argument = clip([...new Set([killShot, reasoning])].join('\n').trim(), OBJECTION_LENGTH[kind]);
  if (!citation) return { id: lens, text: argument };
  const { file, line, quote } = citation;
  return {
    id: lens,
    text: `${argument}\nCites ${formatLocation(citation)}: ${clip(quote, 500)}`,
    location: { file, line },
    quote,
  };
}

/** The votes, with a ruling on each objection, and what else the examiner noticed. */
export async function crossExamine(
  run: Run,
  speaker: Speaker,
  { target, votes, evidence }: { target: Target; votes: readonly Vote[]; evidence: Evidence },
): Promise<{ votes: Vote[]; leads: Lead[] }> {
  const isDiff = target.kind === 'diff';
  const items = votes
    .filter(({ status }) => status === 'refuted')
    .map((vote) => ({ location: target.location, ...toItem(vote, target.kind) }));
  const { examined, leads } = await examine(run, items, {
    speaker,
    brief: isDiff ? DIFF_BRIEF : BRIEF,
    subject: `The target:\n${presentTarget(target)}`,
    evidence,
    needsCitation: isDiff ? ['overruled'] : [],
    wantsLeads: true,
  });
  const ruled = votes.map((vote): Vote => {
    const ruling = examined.find(({ item }) => item.id === vote.lens)?.ruling;
    if (!ruling) return vote;
    return { ...vote, ruling, status: ruling.verdict === 'overruled' ? 'overruled' : vote.status };
  });
  const placed = leads.map(async (lead) => ({
    ...lead,
    citation: await checkCitation(lead.citation, evidence),
  }));
  return { votes: ruled, leads: await Promise.all(placed) };
}
