import { describePlace } from '../targets/target.js';
import { count, oneLine } from '../text.js';
import {
  citationBlocks,
  describeCounts,
  distinctProblems,
  findingsVerdict,
  summaryBlocks,
} from '../view/common-blocks.js';
import { type Block, type FullView, field, headlineBlock, type ReportEntry } from '../view/view.js';
import { type AuditRow, givenConfidence, type SparReport, type SparRound } from './spar-report.js';

const MAX_CELL_LENGTH = 160;
const TONES = {
  upheld: 'bad',
  modified: 'bad',
  reverted: 'warning',
  unresolved: 'warning',
  pruned: 'good',
} as const;

const auditVerdict = ({ audited, verdict }: AuditRow): string => (audited ? verdict : 'not audited');

function roundDetails({ round, verdict, antithesis, thesis, update, citation }: SparRound): Block[] {
  return [
    { kind: 'heading', level: 3, text: `Round ${round}: ${verdict}` },
    ...field('objection', 'Antithesis', antithesis),
    ...field('explanation', 'Thesis', thesis),
    ...field('ruling', 'Synthesis', update),
    ...citationBlocks('Cites', citation),
  ];
}

export function sparEntry(
  finding: SparReport['findings' | 'pruned'][number],
  rounds: readonly SparRound[],
  audit: AuditRow | undefined,
): ReportEntry {
  const { id, title, description, location, quote, rule } = finding;
  const pruned = 'reason' in finding ? finding : undefined;
  const outcome = 'status' in finding ? finding.status : 'pruned';
  const tone = TONES[outcome];
  const doubt = audit?.verdict === 'MANUFACTURED' ? audit.rationale : undefined;
  return {
    outcome,
    tone,
    title,
    source: finding,
    summary: oneLine(pruned?.reason ?? doubt ?? rounds.at(-1)?.update ?? '', 300),
    blocks: [
      { kind: 'heading', role: 'headline', level: 3, text: `${id} ${outcome}: ${title}`, tone },
      ...field('confidence', 'Confidence', givenConfidence(finding)),
      ...field('location', 'Location', describePlace(location, quote)),
      ...field('id', 'Rule', rule),
      ...field('explanation', 'Finding', description === title ? '' : description),
      ...field('reason', 'Reason', pruned?.reason),
      ...citationBlocks('Evidence', pruned?.citation ?? null),
      ...field('note', 'The audit doubts the debate', doubt, 'warning'),
      { kind: 'details', role: 'transcript', summary: 'The debate', blocks: rounds.flatMap(roundDetails) },
    ],
  };
}

function leadEntry({ title, location, description }: SparReport['leads'][number]): ReportEntry {
  const blocks: Block[] = [
    { kind: 'heading', role: 'headline', level: 3, text: title },
    ...field('location', 'Location', location),
    ...field('explanation', 'Lead', description),
  ];
  return { outcome: 'lead', tone: 'quiet', title, summary: oneLine(description, 300), blocks };
}

function table(title: string, header: string[], rows: string[][]): Block[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell, MAX_CELL_LENGTH)));
  if (rows.length === 0) return [];
  return [
    { kind: 'heading', role: 'transcript', level: 2, text: title },
    { kind: 'table', role: 'transcript', header, rows: cells },
  ];
}

export function sparView(report: SparReport): FullView {
  const { rounds, findings, pruned, audit, stable, stopped } = report;
  const roundsOf = new Map([...findings, ...pruned].map(({ id }): [string, SparRound[]] => [id, []]));
  for (const round of rounds) roundsOf.get(round.challenged)?.push(round);
  const rowOf = new Map(audit.map((row) => [row.id, row]));
  const [standing = [], fallen = []] = [findings, pruned].map((list) =>
    list.map((finding) => sparEntry(finding, roundsOf.get(finding.id) ?? [], rowOf.get(finding.id))),
  );

  const failures = rounds.filter(({ verdict }) => verdict === 'ERROR').map(({ update }) => update);
  const unruled = findings.length > 0 && failures.length === rounds.length;
  const outcomes = [...standing, ...fallen].map(({ outcome }) => outcome);
  const { status, headline } = findingsVerdict({
    unfinished: unruled || stopped !== undefined,
    standing: findings.length,
    counts: describeCounts(outcomes, Object.keys(TONES)),
  });
  const course = `${stable ? 'stable' : 'unstable: it had not come to rest'} after ${count(rounds.length, 'round')}`;
  return {
    status,
    problems: distinctProblems(report, failures),
    headline,
    head: [headlineBlock(headline), ...field('note', 'Debate', course, stable ? 'quiet' : 'warning')],
    sections: [
      { title: 'Findings', entries: standing },
      { title: 'Pruned', entries: fallen },
      { title: 'Leads, unchecked', entries: report.leads.map(leadEntry) },
    ],
    foot: [
      ...table(
        'Rounds',
        ['round', 'finding', 'verdict', 'why'],
        rounds.map(({ round, challenged, verdict, update }) => [String(round), challenged, verdict, update]),
      ),
      ...table(
        'Audit',
        ['finding', 'risk', 'verdict', 'why'],
        audit.map((row) => [row.id, row.audited ? row.risk : '', auditVerdict(row), row.rationale]),
      ),
      ...summaryBlocks(report, report.models),
    ],
  };
}
