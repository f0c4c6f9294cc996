import * as Plot from '@observablehq/plot';
import { formatNumber, formatRate } from '../format.js';
import type { Point } from '../page.js';

type PlotOptions = Omit<Plot.PlotOptions, 'document'>;

const SHARE = { domain: [0, 1], tickFormat: '.0%', ticks: 5, grid: true };
const CHANCE = [0, 1];
const WHISKER = { stroke: 'arm', strokeWidth: 1.5, strokeOpacity: 0.55 };

/** Recall, with its interval, against something. Shapes are hollow, so that arms on one spot all show. */
function recallAgainst(
  arms: Point[],
  x: (arm: Point) => number,
  describeX: (arm: Point) => string,
  marks: Plot.Markish[],
): PlotOptions {
  const domain = arms.map(({ arm }) => arm);
  const title = (arm: Point): string => `${arm.arm}: recall ${formatRate(arm.recall)}, ${describeX(arm)}`;
  return {
    width: 480,
    height: 380,
    inset: 10,
    marginLeft: 48,
    marginRight: 24,
    marginTop: 32,
    marginBottom: 44,
    style: { fontSize: '12px' },
    y: { ...SHARE, label: 'Recall' },
    color: { domain },
    symbol: {
      domain,
      legend: true,
      range: ['circle', 'square', 'triangle', 'diamond', 'star', 'cross', 'wye'],
    },
    marks: [
      ...marks,
      Plot.ruleX(arms, { x, y1: ({ recall }) => recall.low, y2: ({ recall }) => recall.high, ...WHISKER }),
      Plot.dot(arms, {
        x,
        y: ({ recall }) => recall.value,
        stroke: 'arm',
        symbol: 'arm',
        r: 7,
        strokeWidth: 2,
        title,
      }),
    ],
  };
}

function againstFalseAlarms(arms: Point[]): PlotOptions {
  const marks = [
    Plot.line(CHANCE, { x: CHANCE, y: CHANCE, strokeOpacity: 0.35, strokeWidth: 1, strokeDasharray: '4 4' }),
    Plot.ruleY(arms, {
      y: ({ recall }) => recall.value,
      x1: ({ falseAlarm }) => falseAlarm.low,
      x2: ({ falseAlarm }) => falseAlarm.high,
      ...WHISKER,
    }),
  ];
  return {
    ...recallAgainst(
      arms,
      ({ falseAlarm }) => falseAlarm.value,
      ({ falseAlarm }) => `false alarms ${formatRate(falseAlarm)}`,
      marks,
    ),
    x: { ...SHARE, label: 'False alarms' },
    title: 'Recall against false alarms',
    caption: 'Top left is best. Dashed: chance. Bars: 95% intervals.',
  };
}

function againstCost(arms: Point[]): PlotOptions {
  const cost = (arm: Point): number => arm.tokens;
  return {
    ...recallAgainst(arms, cost, (arm) => `${formatNumber(cost(arm))} tokens an item`, []),
    x: {
      domain: [0, Math.max(1, ...arms.map(cost)) * 1.05],
      nice: true,
      ticks: 5,
      grid: true,
      label: 'Tokens an item',
    },
    title: 'Recall against cost',
    caption: 'Prompt and reply tokens, had each arm run alone.',
  };
}

/** The plots that have something to show: a run with no sound item has no false alarms to plot. */
export function planPlots(arms: Point[]): PlotOptions[] {
  const { recall, falseAlarm } = arms[0] ?? {};
  if (!recall?.total) return [];
  return [...(falseAlarm?.total ? [againstFalseAlarms(arms)] : []), againstCost(arms)];
}
