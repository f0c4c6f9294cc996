import { type Block, count, oneLine } from '@refute/core';
import { isHetero, needsFindings } from '../run/arms.js';
import type { ArmReport, EvalReport, Miss } from './eval-report.js';
import { formatDifference, formatNumber, formatRate, NONE, scoresTable } from './format.js';
import { heading, labelledLines, listMisses, note, type Page, table } from './page.js';

const tokensOf = ({ usage }: ArmReport): number => usage.promptTokens + usage.completionTokens;

function headBlocks({ run, arms }: EvalReport): Block[] {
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
  return [
    { kind: 'heading', level: 1, text: `Evaluation of ${dataset}: ${count(items, 'item')}` },
    ...labelledLines(facts),
    ...labelledLines(warnings, 'warning'),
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

function figureBlocks(report: EvalReport): Block[] {
  return [
    ...scoreBlocks(report, 'all'),
    ...legendBlocks(report),
    ...scoreBlocks(report, 'hard'),
    ...costBlocks(report),
    ...report.arms.flatMap(lensBlocks),
  ];
}

export function reportPage(report: EvalReport): Page {
  const { missed, arms, run } = report;
  const title = `${count(missed.length, 'item')} missed by some arm`;
  const header = ['id', 'label', 'missed by'];
  return {
    head: headBlocks(report),
    points: arms.map((each) => ({ arm: each.arm, ...each.all, tokens: tokensOf(each) / run.items })),
    figures: figureBlocks(report),
    missed: listMisses(
      title,
      [...header, 'item'],
      missed.map((miss) => [miss.id, miss.label, missedBy(miss), miss.title]),
    ),
    fewMissed: listMisses(
      title,
      header,
      missed.map((miss) => [oneLine(miss.id, 50), miss.label, missedBy(miss)]),
      true,
    ),
  };
}
