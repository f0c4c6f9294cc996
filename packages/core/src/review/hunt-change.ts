import { hunt } from '../evidence/hunt.js';
import { inquiryInstructions } from '../evidence/inquiry-prompt.js';
import type { Speaker } from '../llm/client.js';
import { count } from '../text.js';
import { OBJECTIONS_FORMAT, type Objection } from './objections.js';
import { type Placement, placeInCode, placeInSummary } from './place-quote.js';
import type { RefuterSeat } from './plan-review.js';
import { presentChange, presentSummary } from './present-change.js';
import { OBJECTION_RULES, OBJECTIONS_SHAPE, PART_RULE, SUMMARY_LENS } from './prompts.js';
import { announce, type Candidate, closingTarget, type ReviewContext } from './review-context.js';
import type { RefuterRecord, ReviewFinding, UnheardObjection } from './review-report.js';

/** One refuter's conversation on one part. */
export interface Hunted {
  record: RefuterRecord;
  candidates: Candidate[];
  unheard: UnheardObjection[];
}

/** Where an objection is, and what it says, before anyone has ruled on it. */
export function draftFinding(
  placement: Placement,
  objection: Omit<Objection, 'citation'>,
  refuter: string,
): ReviewFinding {
  const { title, severity, trigger, explanation, confidence } = objection;
  const { id, ...place } = placement;
  const words = { trigger, explanation, confidence, fix: '', refuters: [refuter], rationale: '' };
  return { id, title, severity, status: 'unresolved', new: true, ...place, ...words };
}

async function huntAs(
  context: ReviewContext,
  seat: RefuterSeat,
  speaker: Speaker,
  prompt: { brief: string; shared: string },
): Promise<Hunted> {
  const { run, plan, evidence, spending } = context;
  const summary = seat.lenses.includes(SUMMARY_LENS) ? plan.summary : undefined;
  const own = [
    summary && presentSummary(summary),
    ...seat.lenses.map(({ id, instruction }) => `Lens: ${id}\n${instruction}`),
  ];
  const place = async ({ citation }: Objection): Promise<Placement | null> => {
    const inSummary = summary && citation && (await placeInSummary(citation.quote, summary));
    if (inSummary && citation.file === summary.name) return inSummary;
    return (await placeInCode(citation, evidence)) ?? inSummary ?? null;
  };
  const { allowance } = spending;
  const system = inquiryInstructions(
    `${prompt.brief}\n\n${OBJECTION_RULES}`,
    OBJECTIONS_SHAPE,
    evidence,
    allowance,
  );
  const { placed, unplaced, error } = await hunt(run, speaker, {
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: prompt.shared + own.filter(Boolean).join('\n\n') },
    ],
    sharedChars: prompt.shared.length,
    format: OBJECTIONS_FORMAT,
    workspace: evidence.workspace,
    allowance,
    flawsOf: ({ objections }) => objections,
    titleOf: ({ title }) => title,
    async place(objection) {
      const placement = await place(objection);
      return placement && draftFinding(placement, objection, seat.name);
    },
  });

  const part = speaker.target + 1;
  const lenses = seat.lenses.map(({ id }) => id);
  const record = { name: seat.name, model: seat.model, lenses, part, error: error?.message ?? null };
  // Keys owe nothing to who finished first, so that the examiner's prompt is the same on a second run.
  const prefix = `${summary ? 'S' : `R${plan.seats.indexOf(seat) + 1}`}${plan.parts.length > 1 ? `P${part}` : ''}`;
  const candidates = placed.map((finding, index) => ({ key: `${prefix}-${index + 1}`, finding }));
  for (const candidate of candidates) announce(context, candidate);
  run.emit({
    type: 'hunt-end',
    speaker,
    objections: placed.length,
    unheard: unplaced.length,
    error: record.error,
  });
  const unheard = unplaced.map(({ confidence, ...objection }) => ({ ...objection, refuter: seat.name }));
  return { record, candidates, unheard };
}

/** Every refuter on every part, blind to each other. What they share comes first, so that a cache pays for it once. */
export async function huntChange(context: ReviewContext, brief: string): Promise<Hunted[]> {
  const { run, plan, options, spending } = context;
  const summarySeat = { name: 'summary', model: plan.seats[0]?.model ?? '', lenses: [SUMMARY_LENS] };
  const targets = Array.from({ length: closingTarget(plan) }, (_, target) => target);
  const isPartial = plan.parts.length > 1 || plan.files.some(({ read }) => read === 'earlier');
  const hunted = await run.map(targets, async (target) => {
    const part = plan.parts[target];
    const seats = [...(part ? plan.seats : []), ...(target === 0 && plan.checksSummary ? [summarySeat] : [])];
    const speakerOf = ({ name, model }: RefuterSeat): Speaker => ({ target, role: name, model });
    const title = part?.title ?? 'The summary';
    run.emit({ type: 'target-start', target, title, seats: seats.map(speakerOf) });

    const change = presentChange(part?.changes ?? [], plan, options.rules);
    const shared = `${change}\n\n${part && isPartial ? `${PART_RULE}\n\n` : ''}`;
    const results = await Promise.all(
      seats.map((seat) => spending.during(() => huntAs(context, seat, speakerOf(seat), { brief, shared }))),
    );
    const error = results.find(({ record }) => record.error)?.record.error;
    const summary = error ?? count(results.flatMap(({ candidates }) => candidates).length, 'objection');
    const look = error
      ? ({ outcome: 'unfinished', tone: 'warning' } as const)
      : ({ outcome: 'read', tone: 'quiet' } as const);
    run.emit({ type: 'target-end', target, entry: { ...look, title, summary, blocks: [] } });
    return results;
  });
  spending.endHunt();
  return hunted.flat();
}
