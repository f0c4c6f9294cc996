import { toRefuteError } from '../errors.js';
import { batchByFile } from '../evidence/batch-by-file.js';
import type { ExamItem } from '../evidence/examine.js';
import { excerptAt } from '../evidence/excerpt.js';
import { inquiryInstructions, presentItems } from '../evidence/inquiry-prompt.js';
import { investigate } from '../evidence/investigate.js';
import { LOOKUPS_SCHEMA, readLookups } from '../evidence/lookups.js';
import { choiceOf, objectsOf, textOf } from '../json.js';
import { unusable } from '../llm/parse-reply.js';
import { arrayOf, enumOf, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import type { Lookup } from '../run/statements.js';
import { describePlace } from '../targets/target.js';
import { clip } from '../text.js';
import { type Case, caseItem, type Debate, isChanged, wasHeard } from './case.js';
import type { AuditRow } from './spar-report.js';

const RISKS = ['LOW', 'MODERATE', 'HIGH'] as const;
const VERDICTS = ['GENUINE', 'MANUFACTURED'] as const;
/** Verdicts are audited together, so that a pattern of box-checking shows, up to what one reply can hold. */
const ROWS_A_CONVERSATION = 24;
const ROUNDS_SHOWN = 3;

const BRIEF =
  'You audit a debate that you took no part in. Debaters prune, reword and agree in order to look useful. Each item is a finding and what the debate made of it. Take that outcome as MANUFACTURED until it traces to the source and something would really fail without it: a false finding would be acted on, or a true one lost. Only then is it GENUINE. "risk" is how likely it is that the debate was only ticking boxes. Give every item one row.';
const SHAPE =
  '{"lookups": [], "audit": [{"id", "rationale": brief, "risk": "LOW"|"MODERATE"|"HIGH", "verdict": "GENUINE"|"MANUFACTURED"}]}';

function auditFormat(ids: readonly string[]): ReplyFormat<{ lookups: Lookup[]; audit: AuditRow[] }> {
  const row = objectOf({
    id: enumOf(ids),
    rationale: STRING,
    risk: enumOf(RISKS),
    verdict: enumOf(VERDICTS),
  });
  return {
    name: 'audit',
    schema: objectOf({ lookups: LOOKUPS_SCHEMA, audit: arrayOf(row) }),
    read(answer) {
      if (!Array.isArray(answer.audit) && !Array.isArray(answer.lookups))
        throw unusable('"audit" must be a list');
      const audit = objectsOf(answer.audit).flatMap((entry): AuditRow[] => {
        const [id, risk, verdict] = [
          choiceOf(entry.id, ids),
          choiceOf(entry.risk, RISKS),
          choiceOf(entry.verdict, VERDICTS),
        ];
        return id && risk && verdict
          ? [{ id, risk, verdict, rationale: textOf(entry.rationale), audited: true }]
          : [];
      });
      return { lookups: readLookups(answer.lookups), audit };
    },
  };
}

function toItem(subject: Case): ExamItem & { subject: Case } {
  const { filed, current, prunedBy, rounds } = subject;
  const item = caseItem(filed);
  const outcome = prunedBy
    ? 'pruned it.'
    : current === filed
      ? 'kept it.'
      : `revised it to:\n${caseItem(current).text}`;
  const heard = rounds.filter(({ verdict }) => verdict !== 'ERROR');
  const changes = heard.filter(({ verdict }) => verdict === 'REFUTED' || verdict === 'MODIFIED');
  const reasons = (isChanged(subject) ? changes : heard)
    .slice(-ROUNDS_SHOWN)
    .map(
      ({ verdict, update, citation }) =>
        `${verdict}: ${clip(update, 600)} ${describePlace(citation, citation?.quote)}`,
    );
  return { ...item, text: [item.text, `The debate ${outcome}`, ...reasons].join('\n'), subject };
}

function apply(subject: Case, row: AuditRow): void {
  subject.audit = row;
  subject.reverted = row.verdict === 'MANUFACTURED' && isChanged(subject);
  if (!subject.reverted) return;
  subject.current = subject.filed;
  subject.prunedBy = undefined;
}

const presumed = (id: string, why: string): AuditRow => ({
  id,
  risk: 'HIGH',
  verdict: 'MANUFACTURED',
  rationale: `Not audited: ${why}`,
  audited: false,
});

async function auditBatch(
  { run, models, workspace }: Debate,
  items: Array<ReturnType<typeof toItem>>,
): Promise<void> {
  const ids = items.map(({ id }) => id);
  const speaker = { target: items[0]?.subject.index ?? 0, role: 'auditor', model: models.auditor };
  const excerpts = await Promise.all(items.map((item) => workspace && excerptAt(workspace, item)));
  const rows = new Map<string, AuditRow>();
  let absence = 'the auditor gave it no row.';
  try {
    await investigate(run, speaker, {
      messages: [
        { role: 'system', content: inquiryInstructions(BRIEF, SHAPE, { workspace }) },
        { role: 'user', content: presentItems(items, excerpts) },
      ],
      format: auditFormat(ids),
      workspace,
      check: async (reply, isLastTry) => {
        for (const row of reply.audit) rows.set(row.id, row);
        const skipped = ids.filter((id) => !rows.has(id));
        if (skipped.length > 0 && !isLastTry) throw unusable(`there is no row for ${skipped.join(', ')}`);
        return reply;
      },
    });
  } catch (error) {
    absence = toRefuteError(error).message;
  }
  for (const { id, subject } of items) {
    const row = rows.get(id) ?? presumed(id, absence);
    apply(subject, row);
    const verdict = row.audited ? row.verdict : 'NOT AUDITED';
    run.emit({ type: 'turn', speaker: { ...speaker, target: subject.index }, verdict, text: row.rationale });
  }
}

/** Gives each case its row, and undoes every change that the auditor does not vouch for. */
export async function auditCases(debate: Debate, cases: readonly Case[]): Promise<void> {
  // An audit of half a debate would be paid for again when the rest of a batch comes in.
  const awaitsBatch = debate.run.summary.stopped?.code === 'pending';
  const isReady = ({ rounds }: Case): boolean => !awaitsBatch && wasHeard(rounds);
  for (const subject of cases) {
    if (!isReady(subject)) apply(subject, presumed(subject.filed.id, 'its debate was not held.'));
  }
  const items = cases.filter(isReady).map(toItem);
  await debate.run.map(batchByFile(items, ROWS_A_CONVERSATION), (batch) => auditBatch(debate, batch));
}
