import { toRefuteError } from '../errors.js';
import { checkCitation } from '../evidence/citation.js';
import { excerptAt } from '../evidence/excerpt.js';
import { inquiryInstructions, presentItems } from '../evidence/inquiry-prompt.js';
import { type Inquiry, investigate } from '../evidence/investigate.js';
import type { Speaker } from '../llm/client.js';
import { fence } from '../llm/fence.js';
import { unusable } from '../llm/parse-reply.js';
import { describePlace } from '../targets/target.js';
import { clip, oneLine } from '../text.js';
import { type Case, caseItem, type Debate, type SparRole, wasHeard } from './case.js';
import { ANTITHESIS, type Argument, type Debater, type Synthesis, synthesisFor, THESIS } from './debaters.js';
import type { SparFinding, SparRound } from './spar-report.js';

const MAX_ARGUMENT_LENGTH = 2000;
const EARLIER_ROUNDS_SHOWN = 3;

export interface RoundResult {
  round: SparRound;
  /** The finding, if the round changed its words or its confidence. */
  revised?: SparFinding;
  /** The id that the synthesis wants challenged next. */
  next?: string;
}

/** What has been said before, so that it is not said again. */
function history({ rounds, audit }: Case): string[] {
  const heard = rounds.filter(({ verdict }) => verdict !== 'ERROR').slice(-EARLIER_ROUNDS_SHOWN);
  const earlier = heard
    .map(({ antithesis, verdict }) => `${verdict} after: ${clip(antithesis, 500)}`)
    .join('\n');
  return [
    earlier && `This is a stability round. Take a new angle, not one of these:\n${fence('earlier', earlier)}`,
    audit &&
      `An audit threw out the last verdict:\n${fence('audit', clip(audit.rationale, MAX_ARGUMENT_LENGTH))}`,
  ].filter((part): part is string => Boolean(part));
}

/** What the verdict lacks in order to count. */
function shortcoming({ verdict, citation, revised }: Synthesis, finding: SparFinding): string | undefined {
  if (!verdict) return 'a verdict';
  if (verdict === 'REFUTED' && finding.location && !citation)
    return 'a citation whose quote is in the named file';
  return verdict === 'MODIFIED' && !revised ? 'the revised finding' : undefined;
}

function revision(finding: SparFinding, changes: Synthesis['revised']): SparFinding | undefined {
  const revised = { ...finding, ...changes };
  return caseItem(revised).text === caseItem(finding).text ? undefined : revised;
}

/** Antithesis, thesis and synthesis on one finding, each in a conversation of its own. It never rejects. */
export async function debateRound(
  { run, models, workspace, leads }: Debate,
  subject: Case,
  { number, candidates }: { number: number; candidates: readonly SparFinding[] },
): Promise<RoundResult> {
  const finding = subject.current;
  const item = caseItem(finding);
  const material = presentItems([item], [workspace && (await excerptAt(workspace, item))]);
  const speakerOf = (role: SparRole): Speaker => ({ target: subject.index, role, model: models[role] });
  const announce = (role: SparRole, text: string, verdict?: string): void =>
    run.emit({ type: 'turn', speaker: speakerOf(role), round: number, verdict, text });

  async function hear<T extends Argument>(
    role: SparRole,
    { brief, shape, format }: Debater<T>,
    context: string[],
    check?: Inquiry<T>['check'],
  ): Promise<T> {
    const reply = await investigate(run, speakerOf(role), {
      messages: [
        { role: 'system', content: inquiryInstructions(brief, shape, { workspace }) },
        { role: 'user', content: [material, ...context].join('\n\n') },
      ],
      format,
      workspace,
      check: async (answer, isLastTry) => {
        const checked = { ...answer, citation: await checkCitation(answer.citation, { workspace }) };
        return check ? check(checked, isLastTry) : checked;
      },
    });
    leads.push(...reply.leads);
    return reply;
  }
  const quote = (role: SparRole, { explanation, citation }: Argument, stance = 'argues'): string => {
    const support = citation
      ? `Checked citation: ${describePlace(citation, citation.quote)}`
      : 'No checked citation.';
    return `The ${role} ${stance}:\n${fence(role, `${clip(explanation, MAX_ARGUMENT_LENGTH)}\n${support}`)}`;
  };

  const round: SparRound = {
    round: number,
    challenged: finding.id,
    verdict: 'ERROR',
    update: '',
    stability: wasHeard(subject.rounds),
    antithesis: '',
    thesis: '',
    citation: null,
  };
  const seats = (['antithesis', 'thesis', 'synthesis'] as const).map(speakerOf);
  run.emit({ type: 'round-start', target: subject.index, round: number, stability: round.stability, seats });
  try {
    const challenge = await hear('antithesis', ANTITHESIS, history(subject));
    round.antithesis = challenge.explanation;
    announce('antithesis', challenge.explanation);

    const answer = await hear('thesis', THESIS, [quote('antithesis', challenge)]);
    round.thesis = answer.explanation;
    announce('thesis', answer.explanation, answer.stance);

    const standing = candidates.map(({ id, title }) => `${id}: ${oneLine(title, 100)}`).join('\n');
    const record = [
      quote('antithesis', challenge),
      quote('thesis', answer, answer.stance && `${answer.stance}s`),
      `Findings that may be challenged next:\n${fence('findings', standing)}`,
    ];
    const synthesis = synthesisFor(candidates.map(({ id }) => id));
    const ruling = await hear('synthesis', synthesis, record, async (reply, isLastTry) => {
      const lack = shortcoming(reply, finding);
      if (lack && (!isLastTry || !reply.verdict)) throw unusable(`it needs ${lack}`);
      return reply;
    });
    const lack = shortcoming(ruling, finding);
    round.verdict = lack || !ruling.verdict ? 'UNRESOLVED' : ruling.verdict;
    round.update = lack
      ? `Kept, as ${ruling.verdict} came without ${lack}: ${ruling.explanation}`
      : ruling.explanation;
    round.citation = ruling.citation;
    announce('synthesis', round.update, round.verdict);
    const revised = round.verdict === 'MODIFIED' ? revision(finding, ruling.revised) : undefined;
    return { round, revised, next: ruling.next };
  } catch (error) {
    round.update = toRefuteError(error).message;
    announce('synthesis', round.update, 'ERROR');
    return { round };
  }
}
