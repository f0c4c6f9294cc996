import { type Block, count, oneLine } from '@refute/core';
import { isHetero, needsFindings } from '../run/arms.js';
import type { ArmReport, EvalReport, Miss } from './eval-report.js';
import { formatDifference, formatNumber, formatRate, NONE, scoresTable } from './format.js';

const MISSES_IN_BRIEF = 10;

const heading = (text: string): Block => ({ kind: 'heading', level: 2, text });
const note = (text: string): Block => ({ kind: 'text', text, tone: 'quiet' });
const table = (header: string[], rows: string[][]): Block => ({ kind: 'table', header, rows });

export const tokensOf = ({ usage }: ArmReport): number => usage.promptTokens + usage.completionTokens;

export function headBlocks({ run, arms }: EvalReport): Block[] {
  const { dataset, split, seed, items, planned, promptVersion, commits } = run;
  const failed = arms.filter((arm) => arm.failed > 0).map((arm) => `${arm.failed} in ${arm.arm}`);
  const facts = {
    Model: arms.some(({ arm }) => !isHetero(arm)) && run.model,
    'Models of the hetero arms': arms.some(({ arm }) => isHetero(arm)) && run.models.join(', '),
    Examiner: run.examiner,
    Run: `split ${split}, seed ${seed}, prompts ${promptVersion}, commit ${commits.join(' and ') || 'unknown'}`,
  };
  const warnings = {
    Unfinished: items < planned && `every arm has judged ${items} of ${planned} items, and only those count.`,
    'Items with a failed call': failed.length > 0 && `${failed.join(', ')}. Resume the run to ask again.`,
  };
  const lines = (texts: Record<string, string | false | undefined>, tone?: 'warning'): Block[] =>
    Object.entries(texts).flatMap(([label, text]) => (text ? { kind: 'text', label, text, tone } : []));
  return [
    { kind: 'heading', level: 1, text: `Evaluation of ${dataset}: ${count(items, 'item')}` },
    ...lines(facts),
    ...lines(warnings, 'warning'),
  ];
}

function scoreBlocks({ arms, differences }: EvalReport, subset: 'all' | 'hard'): Block[] {
  const scores = arms.flatMap(({ arm, [subset]: own }) => (own ? [{ arm, own }] : []));
  if (!scores[0]) return [];
  const paired = differences.flatMap(({ arm, baseline, [subset]: own }) =>
    own
      ? [[`${arm} vs ${baseline}`, ...[own.recall, own.falseAlarm, own.accuracy].map(formatDifference)]]
      : [],
  );
  return [
    heading(subset === 'all' ? 'All items' : count(scores[0].own.accuracy.total, 'hard item')),
    scoresTable(
      'arm',
      scores.map(({ arm, own }) => [arm, own]),
    ),
    ...(paired.length > 0
      ? [table(['paired, in points', 'recall', 'false alarms', 'accuracy'], paired)]
      : []),
  ];
}

function legendBlocks({ arms, differences }: EvalReport): Block[] {
  return [
    note(
      arms.some(({ arm }) => needsFindings(arm))
        ? 'Recall: false findings removed. False alarms: true findings lost.'
        : 'Recall: flawed items refuted. False alarms: sound items refuted.',
    ),
    note('In brackets: 95% intervals. An inconclusive item is never right.'),
    ...(differences.length > 0 ? [note('A difference whose interval holds 0 may be chance.')] : []),
  ];
}

function costBlocks({ arms, run }: EvalReport): Block[] {
  const isPriced = arms.some(({ usage }) => usage.costUsd !== undefined);
  const rows = arms.map((each) => {
    const { arm, usage, estimated, medianLatencyMs } = each;
    const tokens = (amount: number): string => `${estimated ? 'about ' : ''}${formatNumber(amount)}`;
    return [
      arm,
      formatNumber(usage.calls),
      tokens(tokensOf(each)),
      tokens(tokensOf(each) / run.items),
      medianLatencyMs === null ? NONE : `${formatNumber(medianLatencyMs / 1000, 2)} s`,
      ...(isPriced ? [formatNumber(usage.costUsd ?? null, 4)] : []),
    ];
  });
  return [
    heading('Cost of each arm, had it run alone'),
    table(['arm', 'calls', 'tokens', 'tokens an item', 'median latency', ...(isPriced ? ['USD'] : [])], rows),
  ];
}

function lensBlocks({ arm, voters, sharedErrors, errorCorrelation }: ArmReport): Block[] {
  if (voters.length < 2) return [];
  const rows = voters.map(({ lens, model, caught, caughtAlone, criedWolf, overruled, abstained, failed }) => [
    isHetero(arm) ? `${lens} on ${model}` : lens,
    formatRate(caught),
    String(caughtAlone),
    formatRate(criedWolf),
    ...[overruled, abstained, failed].map(String),
  ]);
  const pairs = sharedErrors.map(({ lenses, items, bothWrong, expected, correlation }) => [
    lenses.join(' and '),
    `${bothWrong}/${items}`,
    formatNumber(expected, 1),
    formatNumber(correlation, 2),
  ]);
  return [
    heading(`Lenses of ${arm}`),
    table(['lens', 'caught', 'alone', 'cried wolf', 'overruled', 'abstained', 'failed'], rows),
    {
      kind: 'text',
      label: 'Correlation of errors',
      text: `${formatNumber(errorCorrelation, 2)} (0 is independent, 1 is the same errors)`,
    },
    {
      kind: 'details',
      summary: 'Errors of each pair of lenses',
      blocks: [table(['lenses', 'both wrong', 'if independent', 'correlation'], pairs)],
    },
  ];
}

function missedBy({ by }: Miss): string {
  return by
    .map(({ arm, outcome }) => (outcome === 'inconclusive' ? `${arm} (inconclusive)` : arm))
    .join(', ');
}

export function figureBlocks(report: EvalReport): Block[] {
  return [
    ...scoreBlocks(report, 'all'),
    ...legendBlocks(report),
    ...scoreBlocks(report, 'hard'),
    ...costBlocks(report),
    ...report.arms.flatMap(lensBlocks),
  ];
}

const missedHeading = ({ missed }: EvalReport): Block =>
  heading(`${count(missed.length, 'item')} missed by some arm`);

export function missedBlocks(report: EvalReport): Block[] {
  const rows = report.missed.map((miss) => [miss.id, miss.label, missedBy(miss), miss.title]);
  return rows.length > 0 ? [missedHeading(report), table(['id', 'label', 'missed by', 'item'], rows)] : [];
}

export const fullBlocks = (report: EvalReport): Block[] => [
  ...headBlocks(report),
  ...figureBlocks(report),
  ...missedBlocks(report),
];

/** For a terminal, where a long list of misses would push the figures off the screen. */
export function briefBlocks(report: EvalReport): Block[] {
  const rows = report.missed
    .slice(0, MISSES_IN_BRIEF)
    .map((miss) => [oneLine(miss.id, 50), miss.label, missedBy(miss)]);
  const more = report.missed.length - rows.length;
  return [
    ...headBlocks(report),
    ...figureBlocks(report),
    ...(rows.length > 0 ? [missedHeading(report), table(['id', 'label', 'missed by'], rows)] : []),
    ...(more > 0 ? [note(`And ${more} more. The Markdown, JSON and HTML reports list them all.`)] : []),
  ];
}
