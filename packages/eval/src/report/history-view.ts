import { type Block, count } from '@refute/core';
import type { Mean } from '../statistics/means.js';
import { formatDifference, formatNumber, formatRate, NONE } from './format.js';
import type { HistoryDifference, HistoryReport, MeanName, RateName } from './history-report.js';
import { heading, labelledLines, listMisses, note, type Page, table } from './page.js';

const RATE_LABELS: Array<[RateName, string]> = [
  ['recall', 'known bug found'],
  ['topThree', 'among the top three'],
  ['nearLines', 'a finding near its lines'],
  ['falseAlarm', 'alarms on quiet commits'],
];

const MEAN_LABELS: Array<[MeanName, string, digits: number]> = [
  ['findings', 'findings', 1],
  ['blocking', 'blocking findings', 1],
  ['proved', 'blocking and proved', 2],
  ['falseBlocking', 'blocking and false', 2],
  ['twins', 'twins', 2],
  ['tokens', 'tokens', 0],
  ['freshTokens', 'tokens not repeated', 0],
  ['seconds', 'seconds', 1],
  ['costUsd', 'USD', 4],
];

function formatMean(mean: Mean | null, digits: number): string {
  if (!mean) return NONE;
  const [value, low, high] = [mean.value, mean.low, mean.high].map((each) => formatNumber(each, digits));
  return mean.low === null ? `${value}` : `${value} (${low} to ${high})`;
}

function formatChange(difference: HistoryDifference[MeanName], digits: number): string {
  const sign = difference && difference.value > 0 ? '+' : '';
  const ratio = typeof difference?.ratio === 'number' ? `, ×${formatNumber(difference.ratio, 2)}` : '';
  return `${sign}${formatMean(difference, digits)}${ratio}`;
}

function headBlocks({ runs, split, items, unscored, arms }: HistoryReport): Block[] {
  const datasets = [...new Set(runs.map(({ dataset }) => dataset))].join(' and ');
  const facts = runs.map(({ dir, model, models, examiner, judge, settings, promptVersion, ...run }) => {
    const parts = [
      `model ${[...new Set([model, ...models])].join(' and ')}`,
      examiner && `examiner ${examiner}`,
      judge && `judge ${judge}`,
      ...Object.entries(settings).map(([flag, value]) => `${flag} ${value}`),
      `split ${split === 'all' ? run.split : split}, seed ${run.seed}, prompts ${promptVersion}`,
    ];
    return [runs.length > 1 ? dir : 'Run', parts.filter(Boolean).join(', ')];
  });
  const planned = Math.max(...runs.map((run) => run.planned));
  const tally = (name: 'failed' | 'inconclusive'): string =>
    arms.flatMap((arm) => (arm[name] > 0 ? `${arm[name]} in ${arm.name}` : [])).join(', ');
  const warnings = {
    Unfinished:
      items < planned && `every arm has finished ${items} of ${planned} items, and only those count.`,
    'Items with a failed call': tally('failed') && `${tally('failed')}. Resume the run to ask again.`,
    Inconclusive: tally('inconclusive'),
    'Left out of recall':
      unscored > 0 && `${count(unscored, 'flawed item')} with no "file", nor a "bug" and --judge.`,
    'Not scored alike': new Set(runs.map(({ judge }) => judge)).size > 1 && 'give each run the same --judge.',
  };
  return [
    { kind: 'heading', level: 1, text: `Evaluation of ${datasets}: ${count(items, 'commit')}` },
    ...labelledLines(Object.fromEntries(facts)),
    ...labelledLines(warnings, 'warning'),
  ];
}

function figureBlocks({ runs, arms, differences }: HistoryReport): Block[] {
  const rates = RATE_LABELS.filter(([name]) => arms.some((arm) => arm[name].total > 0));
  const means = MEAN_LABELS.filter(([name]) =>
    arms.some((arm) => (name === 'proved' ? arm.arm === name : arm[name])),
  );
  const counted = means.filter(([name]) => name !== 'seconds');
  const names = arms.map(({ name }) => name);
  const paired = table(
    ['paired by item', ...differences.map(({ arm, baseline }) => `${arm} vs ${baseline}`)],
    [
      ...rates.map(([name, label]) => [
        `${label}, in points`,
        ...differences.map((each) => formatDifference(each[name])),
      ]),
      ...means.map(([name, label, digits]) => [
        label,
        ...differences.map((each) => formatChange(each[name], digits)),
      ]),
    ],
  );
  return [
    heading('Figures'),
    table(
      ['', ...names],
      rates.map(([name, label]) => [label, ...arms.map((arm) => formatRate(arm[name]))]),
    ),
    table(
      ['for one change', ...names],
      means.map(([name, label, digits]) => [label, ...arms.map((arm) => formatMean(arm[name], digits))]),
    ),
    table(
      ['in all', ...names],
      counted.map(([name, label]) => [
        label,
        ...arms.map((arm) => formatNumber(arm[name]?.sum ?? null, name === 'costUsd' ? 4 : 0)),
      ]),
    ),
    ...(differences.length > 0 ? [paired] : []),
    note('In brackets: 95% intervals. A difference whose interval holds 0 may be chance.'),
    note(
      runs.every(({ judge }) => judge)
        ? 'A model judged which finding is the bug, which are twins and which are false.'
        : 'Found: a finding within five lines of the bug. --judge MODEL reads what it says.',
    ),
    ...(arms.some(({ estimated }) => estimated) ? [note('Some tokens are estimated from the text.')] : []),
  ];
}

export function historyPage(report: HistoryReport): Page {
  const rows = report.missed.map(({ label, split, report: file }) => [
    label === 'flawed' ? 'miss' : 'alarm',
    split ?? '',
    file,
  ]);
  const misses = (isBrief: boolean): Block[] =>
    listMisses('Misses and alarms', ['what', 'split', 'read it with refute show'], rows, isBrief);
  return {
    head: headBlocks(report),
    points: report.arms.map(({ name, recall, falseAlarm, tokens }) => ({
      arm: name,
      recall,
      falseAlarm,
      tokens: tokens?.value ?? 0,
    })),
    figures: figureBlocks(report),
    missed: misses(false),
    fewMissed: misses(true),
  };
}
