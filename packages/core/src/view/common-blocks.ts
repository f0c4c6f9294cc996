import type { RunSummary } from '../run-summary.js';
import type { Citation } from '../targets/citation.js';
import type { OmittedFile } from '../targets/diff/diff-file.js';
import { formatLocation, type TargetSummary } from '../targets/target.js';
import { clip, count } from '../text.js';
import type { Usage } from '../usage.js';
import { type Block, field, type Headline, type ReportView } from './view.js';

const MAX_QUOTE_LENGTH = 2000;
const MAX_PROBLEMS = 3;
const FINDINGS_VERDICTS = {
  'no-verdict': ['NO VERDICT', 'warning'],
  fail: ['FINDINGS STAND', 'bad'],
  pass: ['NO FINDING STANDS', 'good'],
  'below-bar': ['NO FINDING BLOCKS', 'warning'],
} as const;

function describeUsage({ calls, promptTokens, cachedTokens, completionTokens, costUsd }: Usage): string {
  const cached = cachedTokens > 0 ? ` (${count(cachedTokens, 'cached', 'cached')})` : '';
  const price = costUsd === undefined ? '' : `, $${costUsd.toFixed(4)}`;
  return `${count(calls, 'call')}, ${count(promptTokens, 'prompt token')}${cached}, ${count(completionTokens, 'completion token')}${price}`;
}

/** Why the run stopped, if it did, and what it cost on which models. */
export function summaryBlocks({ usage, stopped }: RunSummary, models: readonly string[]): Block[] {
  const named = [...new Set(models)].filter(Boolean).join(', ');
  return [
    ...field('stopped', 'Stopped', stopped?.message, 'warning'),
    ...field('cost', 'Cost', `${describeUsage(usage)}${named && ` on ${named}`}`, 'quiet'),
  ];
}

/** The stop's reason explains every error after it. */
export function distinctProblems({ stopped }: RunSummary, errors: ReadonlyArray<string | null>): string[] {
  return stopped
    ? [stopped.message]
    : [...new Set(errors.flatMap((error) => error || []))].slice(0, MAX_PROBLEMS);
}

/** How `verify` and `spar` open: what counts is whether a finding stands. */
export function findingsVerdict(facts: {
  unfinished: boolean;
  standing: number;
  belowBar?: number;
  counts: string;
}): {
  status: ReportView['status'];
  headline: Headline;
} {
  const status = facts.unfinished ? 'no-verdict' : facts.standing > 0 ? 'fail' : 'pass';
  const [verdict, tone] = FINDINGS_VERDICTS[status === 'pass' && facts.belowBar ? 'below-bar' : status];
  return {
    status,
    headline: { text: `${verdict}: ${facts.counts || 'none was given'}`, tone },
  };
}

export function omittedBlocks(omitted: readonly OmittedFile[]): Block[] {
  if (omitted.length === 0) return [];
  const rows = omitted.map(({ path, reason, added, removed }) => [reason, `+${added} -${removed}`, path]);
  return [
    { kind: 'heading', role: 'omitted', level: 2, text: `Not reviewed: ${count(omitted.length, 'file')}` },
    { kind: 'table', role: 'omitted', header: ['reason', 'lines', 'file'], rows },
  ];
}

export function citationBlocks(label: string, citation: Citation | null): Block[] {
  if (!citation) return [];
  const place = `${formatLocation(citation)}${citation.removed ? ' (removed)' : ''}`;
  return [
    ...field('citation', label, place),
    { kind: 'verbatim', role: 'citation', text: clip(citation.quote, MAX_QUOTE_LENGTH) },
  ];
}

/** "2 refuted, 1 survived", leaving out what did not occur. */
export function describeCounts(outcomes: readonly string[], order: readonly string[]): string {
  return order
    .map((name) => ({ name, amount: outcomes.filter((outcome) => outcome === name).length }))
    .filter(({ amount }) => amount > 0)
    .map(({ name, amount }) => count(amount, name, name))
    .join(', ');
}

const KIND_LABELS = { claim: 'Claim', diff: 'Diff', finding: 'Finding' };

export function describeTarget({ title, location }: TargetSummary): string {
  return location ? `${title} (${formatLocation(location)})` : title;
}

export function targetBlocks(target: TargetSummary): Block[] {
  return field('target', KIND_LABELS[target.kind], describeTarget(target));
}
