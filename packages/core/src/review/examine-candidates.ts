import { batchByFile } from '../evidence/batch-by-file.js';
import { type ExamItem, type Examined, examine } from '../evidence/examine.js';
import { distinctLeads, type Lead } from '../evidence/rulings.js';
import type { Speaker } from '../llm/client.js';
import { fence } from '../llm/fence.js';
import { oneLine } from '../text.js';
import { digest } from './digest.js';
import { draftFinding } from './hunt-change.js';
import { type Placement, placeInCode } from './place-quote.js';
import { citedLine, findingAsItem, subjectFor } from './present-findings.js';
import { presentMentions } from './present-mentions.js';
import { EXAMINER_BRIEF, LEADS_BRIEF } from './prompts.js';
import { announce, type Candidate, type ReviewContext } from './review-context.js';
import { findingStands } from './review-report.js';

/** Twins are best told in one conversation, but past this many a model begins to skip items. */
const ITEMS_A_CONVERSATION = 24;
const MAX_OTHERS_LISTED = 150;

/** A model often leaves out the indentation of a line that it rewrites. */
function indented(replacement: string | undefined, line: string | undefined): string | undefined {
  if (replacement === undefined || line === undefined || replacement.trim() === line.trim()) return undefined;
  if (/^\s/.test(replacement)) return replacement;
  const indentation = /^\s*/.exec(line)?.[0] ?? '';
  const [, ...rest] = replacement.split('\n');
  const isRestIndented = rest.length > 0 && rest.every((each) => !each || each.startsWith(indentation));
  return isRestIndented ? indentation + replacement : replacement.replace(/^(?=.)/gm, indentation);
}

function ruled({
  item: { candidate },
  ruling,
  details,
  heard,
}: Examined<ExamItem & { candidate: Candidate }>): Candidate {
  const { proof, evidence, unexamined, replacement: earlier, ...finding } = candidate.finding;
  const isFixed = candidate.carried && ruling.verdict === 'overruled';
  const line = candidate.carried === 'quote-gone' ? undefined : citedLine(finding);
  const replacement = ruling.verdict === 'overruled' ? undefined : indented(details.replacement, line);
  return {
    ...candidate,
    sameAs: details.sameAs,
    finding: {
      ...finding,
      status: isFixed ? 'fixed' : ruling.verdict,
      severity: details.severity ?? finding.severity,
      fix: oneLine(details.fix ?? finding.fix, 500),
      rationale: ruling.rationale,
      ...(replacement !== undefined && { replacement }),
      ...(ruling.citation && { evidence: ruling.citation }),
      ...(!heard && { unexamined: true }),
    },
  };
}

/** `known` are not to be ruled on, but an item may be the twin of one. */
async function rule(
  context: ReviewContext,
  speaker: Speaker,
  {
    candidates,
    known,
    areLeads,
  }: { candidates: readonly Candidate[]; known: readonly Candidate[]; areLeads: boolean },
): Promise<{ candidates: Candidate[]; leads: Lead[] }> {
  const { run, options, evidence, spending } = context;
  const items = candidates.map((candidate) => ({
    ...findingAsItem(candidate.key, candidate.finding, candidate.carried),
    candidate,
  }));
  const results = await run.map(batchByFile(items, ITEMS_A_CONVERSATION), async (batch, index) => {
    const own = new Set(batch.map(({ id }) => id));
    const files = new Set(batch.map(({ location }) => location?.file));
    const others = [
      ...(options.dismissals ?? []).map(({ id, file, title }) => ({ id, file, title })),
      ...[...known, ...candidates].map(({ key, finding }) => ({
        id: key,
        file: finding.location.file,
        title: finding.title,
      })),
    ]
      .filter(({ id }) => !own.has(id))
      .sort((a, b) => Number(files.has(b.file)) - Number(files.has(a.file)))
      .slice(0, MAX_OTHERS_LISTED);
    const listed = [
      ...new Set(others.map(({ id, file, title }) => oneLine(`${id} (${file}): ${title}`, 400))),
    ].join('\n');
    const findings = batch.map(({ candidate }) => candidate.finding);
    const subject = [
      subjectFor(context, findings),
      await presentMentions(evidence.workspace, findings),
      listed &&
        `Other findings, not for you to rule on. "sameAs" may name one:\n${fence('findings', listed)}`,
    ];
    return spending.during(() =>
      examine(run, batch, {
        speaker: index === 0 ? speaker : { ...speaker, role: `${speaker.role} ${index + 1}` },
        brief: areLeads ? LEADS_BRIEF : EXAMINER_BRIEF,
        subject: subject.filter(Boolean).join('\n\n'),
        evidence,
        needsCitation: areLeads ? ['upheld'] : ['overruled'],
        uncitable: batch.flatMap(({ id, candidate }) => (candidate.isFileGone ? id : [])),
        wantsLeads: !areLeads,
        twinIds: others.map(({ id }) => id),
        allowance: spending.allowance,
      }),
    );
  });
  return {
    candidates: results.flatMap(({ examined }) => examined.map(ruled)),
    leads: results.flatMap(({ leads }) => leads),
  };
}

async function leadAsCandidate(
  { evidence }: ReviewContext,
  { title, description, citation }: Lead,
  index: number,
): Promise<Candidate> {
  const placement: Placement = (await placeInCode(citation, evidence)) ?? {
    id: `f${await digest(title, 9)}`,
    location: { file: citation?.file ?? '', line: null },
    quote: '',
    excerpt: [],
  };
  const objection = {
    title: oneLine(title, 200),
    explanation: description,
    trigger: '',
    severity: 'major',
    confidence: 0.5,
  } as const;
  return { key: `L${index + 1}`, finding: draftFinding(placement, objection, 'examiner') };
}

/** The examiner rules on each candidate, and then a fresh conversation on the leads that it raised. */
export async function examineCandidates(
  context: ReviewContext,
  speaker: Speaker,
  candidates: readonly Candidate[],
): Promise<Candidate[]> {
  const first = await rule(context, speaker, { candidates, known: [], areLeads: false });
  if (context.run.summary.stopped?.code === 'pending') return first.candidates;
  const leads = await Promise.all(
    distinctLeads(first.leads).map((lead, index) => leadAsCandidate(context, lead, index)),
  );
  const second = await rule(context, speaker, { candidates: leads, known: first.candidates, areLeads: true });
  // Nobody objected, so a lead that proves false is no finding.
  const standing = second.candidates.filter(({ finding }) => findingStands(finding));
  for (const lead of standing) announce(context, lead);
  return [...first.candidates, ...standing];
}
