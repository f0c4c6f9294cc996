import type { DryRunReport } from '../run/dry-run.js';
import { isUnread } from '../targets/diff/diff-file.js';
import { formatLocation, type TargetSummary } from '../targets/target.js';
import { count, oneLine } from '../text.js';
import {
  citationBlocks,
  describeCounts,
  distinctProblems,
  omittedBlocks,
  summaryBlocks,
} from '../view/common-blocks.js';
import { type Block, field, type ReportEntry, type ReportView, type Tone } from '../view/view.js';
import type { PanelReport, PanelResult } from './panel-report.js';
import { standingObjections, type Vote } from './vote.js';

const MAX_CELL_LENGTH = 160;
const MAX_LINE_LENGTH = 1000;

const TONES: Record<PanelReport['outcome'], Tone> = {
  refuted: 'bad',
  survived: 'good',
  inconclusive: 'warning',
  skipped: 'quiet',
};
const STATUSES = { refuted: 'fail', survived: 'pass', inconclusive: 'no-verdict', skipped: 'pass' } as const;
const TOO_LARGE =
  'The diff is too large to review whole. Raise the limit on parts or their size, or ignore some files.';
const NOT_SHOWN = 'The diff names files without showing them. Make it with diff -ruN, or ignore them.';
const KIND_LABELS = { claim: 'Claim', diff: 'Diff', finding: 'Finding' };

function describeTarget({ title, location }: TargetSummary): string {
  return location ? `${title} (${formatLocation(location)})` : title;
}

function describeVote({ status, severity, ruling }: Vote): string {
  // Beside a vote that holds, "major" would read as an objection.
  const showsSeverity = severity === 'minor' || status === 'refuted' || status === 'overruled';
  const notes = [showsSeverity && severity, status === 'refuted' && ruling?.verdict].filter(Boolean);
  return status === 'error' || notes.length === 0 ? status : `${status} (${notes.join(', ')})`;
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
  return { kind: 'table', header: ['lens', ...(mixed ? ['model'] : []), 'vote', 'confidence', 'why'], rows };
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
    field(`${label} (${lenses.join(', ')})`, text, label === 'Overruled' ? 'quiet' : 'warning'),
  );
}

function voteDetails(vote: Vote): Block[] {
  const { lens, model, reasoning, killShot, citation, ruling, error } = vote;
  return [
    { kind: 'heading', level: 3, text: `${lens}${model && ` on ${model}`}: ${describeVote(vote)}` },
    ...field('Objection', killShot),
    ...field('Reasoning', reasoning),
    ...citationBlocks('Cites', citation),
    ...field(`Ruling (${ruling?.verdict})`, ruling?.rationale),
    ...citationBlocks('The examiner cites', ruling?.citation ?? null),
    ...field('Error', error, 'warning'),
  ];
}

export function panelEntry({
  target,
  outcome,
  reason,
  score,
  killShot,
  reduced,
  votes,
}: PanelResult): ReportEntry {
  const standing = standingObjections(votes);
  const tone = TONES[outcome];
  const headline = `${outcome.toUpperCase()}: ${standing.length}/${votes.length} refuters object, score ${score.toFixed(2)}${reduced ? ', reduced panel' : ''}`;
  const shot = killShot && oneLine(killShot, MAX_LINE_LENGTH);
  return {
    outcome,
    tone,
    title: describeTarget(target),
    summary: outcome === 'refuted' && shot ? shot : reason,
    blocks: [
      { kind: 'heading', level: 2, text: headline, tone },
      ...field(outcome === 'refuted' ? 'Kill shot' : 'Standing objection', shot, tone),
      ...citationBlocks('At', standing[0]?.citation ?? null),
      ...field(KIND_LABELS[target.kind], describeTarget(target)),
      ...field('Why', reason, 'quiet'),
      voteTable(votes),
      ...remarks(votes),
      { kind: 'details', summary: 'Full reasoning', blocks: votes.flatMap(voteDetails) },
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

export function panelView(report: PanelReport): ReportView {
  const { outcome, results, omitted } = report;
  const speaksForItself = results.length === 1 && results[0]?.outcome === outcome;
  const models = results.flatMap(({ votes }) => votes.map(({ model }) => model));
  return {
    status: STATUSES[outcome],
    problems: distinctProblems(report, [
      ...results.flatMap(({ votes }) =>
        votes.map(({ error, ruling }) => (ruling?.errorCode ? ruling.rationale : error)),
      ),
      ...omitted.filter(isUnread).map(({ reason }) => (reason === 'size' ? TOO_LARGE : NOT_SHOWN)),
    ]),
    head: speaksForItself
      ? []
      : [{ kind: 'heading', level: 1, text: overallHeadline(report), tone: TONES[outcome] }],
    sections: [{ entries: results.map(panelEntry) }],
    foot: [...omittedBlocks(omitted), ...summaryBlocks(report, models)],
  };
}

export function dryRunView({ results, omitted, estimate }: DryRunReport): ReportView {
  const plan = `${count(results.length, 'target')}, ${count(estimate.calls, 'call')}, about ${count(estimate.promptTokens, 'prompt token')}`;
  const entries = results.map(({ target }): ReportEntry => {
    const title = describeTarget(target);
    return {
      outcome: 'skipped',
      tone: 'quiet',
      title,
      summary: '',
      blocks: field(KIND_LABELS[target.kind], title),
    };
  });
  return {
    status: 'pass',
    problems: [],
    head: [
      { kind: 'heading', level: 1, text: 'SKIPPED: a dry run, so nothing was reviewed', tone: 'quiet' },
      ...field('Estimate', `${plan}. Repairs, look-ups and later stages come on top.`),
    ],
    sections: [{ title: 'Targets', entries }],
    foot: omittedBlocks(omitted),
  };
}
