import { type RefuteError, toRefuteError } from '../errors.js';
import type { Message, Speaker } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import type { Run } from '../run/run.js';
import type { Ruling } from '../run/statements.js';
import { CITATION_SHAPE, checkCitation, type Evidence, hasCode } from './citation.js';
import { type Excerpt, excerptAt, type Pointer } from './excerpt.js';
import { inquiryInstructions, presentItems } from './inquiry-prompt.js';
import { investigate } from './investigate.js';
import { LEADS_RULE, type Lead, type RulingsReply, rulingsFormat } from './rulings.js';

/** An objection, a finding or a lead. Its text is untrusted. */
export interface ExamItem extends Pointer {
  id: string;
}

export interface Examination {
  speaker: Speaker;
  /** What the items are, and when to uphold or overrule one. */
  brief: string;
  /** What the items are about, already fenced. */
  subject?: string;
  evidence: Evidence;
  /** Verdicts that count only with a checked citation; without one the item is unresolved. */
  needsCitation: ReadonlyArray<Ruling['verdict']>;
  wantsLeads?: boolean;
  /** Called when the examiner has spent its turns of look-ups. */
  onCap?: () => void;
}

export interface Examined<I> {
  item: I;
  ruling: Ruling;
  /** Whether the model said anything of it. */
  heard: boolean;
  /** Why the item's place could not be read. */
  placeProblem?: string;
}

export interface ExamResult<I> {
  /** One for each item, in order. */
  examined: Array<Examined<I>>;
  leads: Lead[];
}

const SKIPPED: Ruling = {
  verdict: 'unresolved',
  rationale: 'The examiner gave no ruling on it.',
  citation: null,
};

function failed({ code, message }: RefuteError): Ruling {
  return {
    verdict: 'unresolved',
    rationale: `The examiner failed: ${message}`,
    citation: null,
    errorCode: code,
  };
}

function examinerMessages(
  { brief, subject, evidence, wantsLeads }: Examination,
  items: readonly ExamItem[],
  excerpts: ReadonlyArray<Excerpt | undefined>,
): Message[] {
  const ruling = `{"id", "rationale": brief, "verdict": "upheld"|"overruled"|"unresolved", "citation": ${hasCode(evidence) ? CITATION_SHAPE : 'null'}}`;
  const shape = `{"lookups": [], "rulings": [one for every item: ${ruling}], "leads": []}${wantsLeads ? `\n${LEADS_RULE}` : ''}`;
  return [
    { role: 'system', content: inquiryInstructions(brief, shape, evidence) },
    { role: 'user', content: `${subject ? `${subject}\n\n` : ''}${presentItems(items, excerpts)}` },
  ];
}

/** Collects one conversation's rulings as they come, so that a failed repair loses none. */
class RulingCollector {
  readonly rulings = new Map<string, Ruling>();
  readonly leads = new Map<string, Lead>();
  readonly #unproven = new Set<string>();
  readonly #examination: Examination;

  constructor(examination: Examination) {
    this.#examination = examination;
  }

  async record({ rulings, leads }: RulingsReply): Promise<void> {
    const { evidence, needsCitation, wantsLeads } = this.#examination;
    for (const { id, verdict, rationale, citation: claimed } of rulings) {
      const citation = await checkCitation(claimed, evidence, { afterChange: verdict === 'overruled' });
      if (citation || !needsCitation.includes(verdict)) {
        this.#unproven.delete(id);
        this.rulings.set(id, { verdict, rationale, citation });
        continue;
      }
      this.#unproven.add(id);
      const lack = claimed ? 'the code that it quoted is not there' : 'it cited no code';
      this.rulings.set(id, {
        verdict: 'unresolved',
        rationale: `The examiner would have ${verdict} it, but ${lack}: ${rationale}`,
        citation: null,
      });
    }
    if (wantsLeads) for (const lead of leads) this.leads.set(lead.title, lead);
  }

  /** What a repair turn could mend. */
  shortcomings(ids: readonly string[]): string {
    const skipped = ids.filter((id) => !this.rulings.has(id));
    return [
      skipped.length > 0 && `there is no ruling on ${skipped.join(', ')}`,
      this.#unproven.size > 0 &&
        `the ruling on ${[...this.#unproven].join(', ')} needs a citation whose quote is in the named file as it now stands; copy one exactly, or rule "unresolved"`,
    ]
      .filter(Boolean)
      .join(', and ');
  }
}

/** One neutral conversation that rules on a list of items. It never rejects: a failure leaves them unresolved. */
export async function examine<I extends ExamItem>(
  run: Run,
  items: readonly I[],
  examination: Examination,
): Promise<ExamResult<I>> {
  const { workspace } = examination.evidence;
  const ids = items.map(({ id }) => id);
  const excerpts = await Promise.all(items.map((item) => workspace && excerptAt(workspace, item)));
  const collector = new RulingCollector(examination);
  let failure: RefuteError | undefined;
  // Rulings that came with look-ups are drafts until a final reply lets them stand.
  let hasConcluded = false;
  try {
    await investigate(run, examination.speaker, {
      messages: examinerMessages(examination, items, excerpts),
      format: rulingsFormat(ids),
      workspace,
      onCap: examination.onCap,
      onInterim: (reply) => collector.record(reply),
      check: async (reply, isLastTry) => {
        hasConcluded = true;
        await collector.record(reply);
        const shortcomings = collector.shortcomings(ids);
        if (shortcomings && !isLastTry) throw unusable(shortcomings);
        return reply;
      },
    });
    if (collector.rulings.size === 0) failure = unusable('it ruled on nothing.');
  } catch (error) {
    failure = toRefuteError(error);
  }

  if (failure?.code === 'context' && items.length > 1) {
    const middle = Math.ceil(items.length / 2);
    const first = await examine(run, items.slice(0, middle), examination);
    const second = await examine(run, items.slice(middle), examination);
    return { examined: [...first.examined, ...second.examined], leads: [...first.leads, ...second.leads] };
  }

  const examined = items.map((item, index): Examined<I> => {
    const given = collector.rulings.get(item.id);
    const isSettled = hasConcluded && given && given.verdict !== 'unresolved' && failure?.code !== 'pending';
    const ruling = failure && !isSettled ? failed(failure) : (given ?? SKIPPED);
    return { item, ruling, heard: ruling === given, placeProblem: excerpts[index]?.problem };
  });
  return { examined, leads: [...collector.leads.values()] };
}
