import { type RefuteError, toRefuteError } from '../errors.js';
import type { Message, Speaker } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import type { Run } from '../run/run.js';
import type { Ruling } from '../run/statements.js';
import { type Allowance, MAX_LOOKUPS_READ } from './allowance.js';
import { CITATION_SHAPE, hasCode } from './citation.js';
import { type Excerpt, excerptAt, type Pointer } from './excerpt.js';
import { inquiryInstructions, presentItems } from './inquiry-prompt.js';
import { investigate } from './investigate.js';
import { RulingCollector, type RulingRules } from './ruling-collector.js';
import { LEADS_RULE, type Lead, type RulingDetails, type RulingsShape, rulingsFormat } from './rulings.js';

/** An objection, a finding or a lead. Its text is untrusted. */
export interface ExamItem extends Pointer {
  id: string;
}

export interface Examination extends RulingRules, Pick<RulingsShape, 'citationLast'> {
  speaker: Speaker;
  /** What the items are, and when to uphold or overrule one. */
  brief: string;
  /** What the items are about, already fenced. */
  subject?: string;
  /** Asks for each ruling's details. `sameAs` may name an item, or one of these ids, which the subject explains. */
  twinIds?: readonly string[];
  allowance?: Allowance;
  /** Called when the examiner has spent its turns of look-ups. */
  onCap?: () => void;
}

export interface Examined<I> {
  item: I;
  ruling: Ruling;
  details: RulingDetails;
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

const DETAILS_SHAPE =
  ', "fix": text or null, "replacement": text or null, "sameAs": an id or null, "severity": "fatal"|"major"|"minor"';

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
  { brief, subject, evidence, wantsLeads, twinIds, allowance }: Examination,
  items: readonly ExamItem[],
  excerpts: ReadonlyArray<Excerpt | undefined>,
): Message[] {
  const ruling = `{"id", "rationale": brief, "verdict": "upheld"|"overruled"|"unresolved", "citation": ${hasCode(evidence) ? CITATION_SHAPE : 'null'}${twinIds ? DETAILS_SHAPE : ''}}`;
  const shape = `{"lookups": [], "rulings": [one for every item: ${ruling}], "leads": []}${wantsLeads ? `\n${LEADS_RULE}` : ''}`;
  return [
    { role: 'system', content: inquiryInstructions(brief, shape, evidence, allowance) },
    { role: 'user', content: `${subject ? `${subject}\n\n` : ''}${presentItems(items, excerpts)}` },
  ];
}

/** One neutral conversation that rules on a list of items. It never rejects: a failure leaves them unresolved. */
export async function examine<I extends ExamItem>(
  run: Run,
  items: readonly I[],
  examination: Examination,
): Promise<ExamResult<I>> {
  const { workspace } = examination.evidence;
  const { twinIds, allowance } = examination;
  const ids = items.map(({ id }) => id);
  const excerpts = await Promise.all(items.map((item) => workspace && excerptAt(workspace, item)));
  const collector = new RulingCollector(examination);
  let failure: RefuteError | undefined;
  // Rulings that came with look-ups are drafts until a final reply lets them stand.
  let hasConcluded = false;
  try {
    await investigate(run, examination.speaker, {
      messages: examinerMessages(examination, items, excerpts),
      format: rulingsFormat(ids, {
        twinIds: twinIds && [...new Set([...ids, ...twinIds])],
        maxLookups: allowance && MAX_LOOKUPS_READ,
        citationLast: examination.citationLast,
      }),
      allowance,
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
    const details = (ruling === given && collector.details.get(item.id)) || {};
    return { item, ruling, details, heard: ruling === given, placeProblem: excerpts[index]?.problem };
  });
  return { examined, leads: [...collector.leads.values()] };
}
