import type { Vote } from '../run/statements.js';
import { explainUnread, isUnread } from '../targets/diff/diff-file.js';
import { formatLocation } from '../targets/target.js';
import { count, oneLine } from '../text.js';
import {
  citationBlocks,
  describeCounts,
  describeTarget,
  distinctProblems,
  omittedBlocks,
  summaryBlocks,
  targetBlocks,
} from '../view/common-blocks.js';
import {
  type Block,
  type FullView,
  field,
  type Headline,
  headlineBlock,
  type ReportEntry,
  type Tone,
} from '../view/view.js';
import { describeFailures, describeLead, LEAD_LABEL } from './panel-gaps.js';
import type { PanelReport, PanelResult } from './panel-report.js';
import { standingObjections } from './vote.js';

const MAX_CELL_LENGTH = 160;
const MAX_LINE_LENGTH = 1000;

const TONES: Record<PanelReport['outcome'], Tone> = {
  refuted: 'bad',
  survived: 'good',
  inconclusive: 'warning',
  skipped: 'quiet',
};
const STATUSES = { refuted: 'fail', survived: 'pass', inconclusive: 'no-verdict', skipped: 'pass' } as const;
const RULINGS = {
  upheld: 'stands',
  overruled: 'ruled out',
  unresolved: 'unsettled',
};

function describeVote({ status, severity, ruling }: Vote): string {
  // Beside a vote that holds, "major" would read as an objection.
  const showsSeverity = severity === 'minor' || status === 'refuted' || status === 'overruled';
  const notes = [showsSeverity && severity, status === 'refuted' && ruling && RULINGS[ruling.verdict]].filter(
    Boolean,
  );
  // "correctness refuted" would read as if the refuter had been.
  const vote = status === 'refuted' ? 'objects' : status;
  return status === 'error' || notes.length === 0 ? vote : `${vote} (${notes.join(', ')})`;
}

function voteTable(votes: readonly Vote[]): Block {
  const mixed = new Set(votes.map(({ model }) => model)).size > 1;
  const rows = votes.map((vote) => [
    vote.lens,
    ...(mixed ? [vote.model] : []),
    describeVote(vote),
    vote.status === 'error' ? '' : vote.confidence.toFixed(2),
    oneLine(vote.killShot ?? vote.reasoning, MAX_CELL_LENGTH),
  ]);
  return {
    kind: 'table',
    role: 'votes',
    header: ['lens', ...(mixed ? ['model'] : []), 'vote', 'confidence', 'why'],
    rows,
  };
}

/** What the table has no room for: why objections fell or were left open, and what went wrong. */
function remarks(votes: readonly Vote[]): Block[] {
  const lensesByRemark = new Map<string, { label: string; text: string; lenses: string[] }>();
  for (const { lens, error, ruling } of votes) {
    if (!error && (!ruling || ruling.verdict === 'upheld')) continue;
    const label = error ? 'Error' : ruling?.verdict === 'overruled' ? 'Overruled' : 'Unresolved';
    const place = ruling?.citation ? ` (${formatLocation(ruling.citation)})` : '';
    const text = `${oneLine(error ?? ruling?.rationale ?? '', MAX_LINE_LENGTH)}${place}`;
    const remark = lensesByRemark.get(label + text) ?? { label, text, lenses: [] };
    lensesByRemark.set(label + text, remark);
    remark.lenses.push(lens);
  }
  return [...lensesByRemark.values()].flatMap(({ label, text, lenses }) =>
    field(
      label === 'Error' ? 'error' : 'ruling',
      `${label} (${lenses.join(', ')})`,
      text,
      label === 'Overruled' ? 'quiet' : 'warning',
    ),
  );
}

function voteDetails(vote: Vote): Block[] {
  const { lens, model, reasoning, killShot, citation, ruling, error } = vote;
  return [
    { kind: 'heading', level: 3, text: `${lens}${model && ` on ${model}`}: ${describeVote(vote)}` },
    ...field('objection', 'Objection', killShot),
    ...field('explanation', 'Reasoning', reasoning),
    ...citationBlocks('Cites', citation),
    ...field('ruling', `Ruling (${ruling?.verdict})`, ruling?.rationale),
    ...citationBlocks('The examiner cites', ruling?.citation ?? null),
    ...field('error', 'Error', error, 'warning'),
  ];
}

function resultHeadline({ outcome, score, reduced, votes }: PanelResult): Headline {
  const objections = `${standingObjections(votes).length}/${votes.length} refuters object`;
  const abstained = votes.filter(({ status }) => status === 'abstained').length;
  const abstentions = abstained > 0 ? `, ${abstained} abstained` : '';
  // The score measures the objections, so beside any other verdict it would read as the target's mark.
  const detail = outcome === 'refuted' ? `, score ${score.toFixed(2)}` : abstentions;
  const text = `${outcome.toUpperCase()}: ${objections}${detail}${reduced ? ', reduced panel' : ''}`;
  return { text, tone: TONES[outcome] };
}

export function panelEntry(result: PanelResult): ReportEntry {
  const { target, outcome, reason, killShot, votes, leads = [] } = result;
  const standing = standingObjections(votes);
  const tone = TONES[outcome];
  const shot = killShot && oneLine(killShot, MAX_LINE_LENGTH);
  return {
    outcome,
    tone,
    source: result,
    title: describeTarget(target),
    summary: outcome === 'refuted' && shot ? shot : reason,
    blocks: [
      headlineBlock(resultHeadline(result), 2),
      ...field('objection', outcome === 'refuted' ? 'Kill shot' : 'Standing objection', shot, tone),
      ...citationBlocks('At', standing[0]?.citation ?? null),
      ...targetBlocks(target),
      ...field('reason', 'Why', reason, 'quiet'),
      voteTable(votes),
      ...remarks(votes),
      ...leads.flatMap((lead) =>
        field('note', LEAD_LABEL, oneLine(describeLead(lead), MAX_LINE_LENGTH), 'warning'),
      ),
      { kind: 'details', role: 'transcript', summary: 'Full reasoning', blocks: votes.flatMap(voteDetails) },
    ],
  };
}

function overallHeadline({ outcome, results, omitted }: PanelReport): string {
  const unread = omitted.filter(isUnread).length;
  const outcomes = results.map((result) => result.outcome);
  const facts = [
    describeCounts(outcomes, ['refuted', 'inconclusive', 'survived']),
    unread > 0 && `${count(unread, 'file')} left unread`,
  ];
  return `${outcome.toUpperCase()}: ${facts.filter(Boolean).join(', ') || 'nothing to review'}`;
}

export function panelView(report: PanelReport): FullView {
  const { outcome, results, omitted } = report;
  const [only] = results.length === 1 ? results : [];
  const speaksForItself = only?.outcome === outcome;
  const headline = speaksForItself
    ? resultHeadline(only)
    : { text: overallHeadline(report), tone: TONES[outcome] };
  const models = results.flatMap(({ votes }) => votes.map(({ model }) => model));
  return {
    status: STATUSES[outcome],
    problems: distinctProblems(report, [...describeFailures(report), ...explainUnread(omitted)]),
    headline,
    head: speaksForItself ? [] : [headlineBlock(headline)],
    sections: [{ entries: results.map(panelEntry) }],
    foot: [...omittedBlocks(omitted), ...summaryBlocks(report, models)],
  };
}
