import { addUsage, NO_USAGE, type Outcome, type Usage } from '@refute/core';
import { type ArmName, votesAsCounted } from '../run/arms.js';
import type { Manifest, Result, VerdictRun } from '../run/run-format.js';
import { countPairs, type Estimate, pairedDifference } from '../statistics/intervals.js';
import {
  byMeasure,
  type Decided,
  isRight,
  type Measure,
  marks,
  type Scores,
  scoreItems,
} from '../statistics/scores.js';
import { everyPair, median } from '../statistics/summaries.js';
import { type VoterStatistics, voterStatistics } from './voter-statistics.js';

type RunItem = Manifest['items'][number];
type Judged = RunItem & Result;

/** `hard` is null when no item is marked so. */
interface BySubset<T> {
  all: T;
  hard: T | null;
}

export interface ArmReport extends BySubset<Scores>, VoterStatistics {
  arm: ArmName;
  /** On all items, had the arm run alone. */
  usage: Usage;
  /** Whether some tokens were estimated from the text. */
  estimated: boolean;
  medianLatencyMs: number | null;
  /** Items on which a call failed. */
  failed: number;
}

/** `arm` less `baseline`, on the same items. Null for a measure that covers no item. */
export interface Difference extends BySubset<Record<Measure, Estimate | null>> {
  arm: ArmName;
  baseline: ArmName;
}

/** An item that some arm did not get right. */
export interface Miss extends RunItem {
  by: Array<{ arm: ArmName; outcome: Outcome; reason: string }>;
}

export interface EvalReport {
  schemaVersion: 1;
  command: 'eval';
  run: Pick<Manifest, 'dataset' | 'split' | 'seed' | 'model' | 'models' | 'examiner' | 'promptVersion'> & {
    commits: string[];
    /** Those that every arm has judged. Every figure is on these alone. */
    items: number;
    planned: number;
  };
  arms: ArmReport[];
  differences: Difference[];
  missed: Miss[];
}

type Subset = (judged: Judged[]) => Judged[];

function bySubset<T>(judged: Judged[], measure: (subset: Subset) => T): BySubset<T> {
  const hardOnes: Subset = (items) => items.filter(({ hard }) => hard);
  return { all: measure((items) => items), hard: hardOnes(judged).length > 0 ? measure(hardOnes) : null };
}

function armReport(arm: ArmName, judged: Judged[]): ArmReport {
  return {
    arm,
    ...bySubset(judged, (subset) => scoreItems(subset(judged))),
    usage: judged.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    estimated: judged.some(({ estimated }) => estimated),
    medianLatencyMs: median(judged.flatMap(({ latencyMs }) => latencyMs ?? [])),
    failed: judged.filter(({ error }) => error !== null).length,
    ...voterStatistics(judged.map((item) => ({ ...item, votes: votesAsCounted(arm, item.votes) }))),
  };
}

export function compareScores(judged: Decided[], baseline: Decided[]): Difference['all'] {
  return byMeasure((measure) => {
    const others = marks(baseline, measure);
    const pairs = marks(judged, measure).map((mark, index) => [mark, others[index] === true] as const);
    return pairs.length > 0 ? pairedDifference(countPairs(pairs)) : null;
  });
}

export function buildReport(folder: VerdictRun): EvalReport {
  const { schemaVersion, itemsHash, arms, items: planned, ...settings } = folder.manifest;
  const items = folder.finishedItems(arms);
  const judge = (item: RunItem, arm: ArmName): Judged => ({
    ...item,
    ...(folder.result(item.id, arm) as Result),
  });
  const columns = arms.map((arm) => ({ arm, judged: items.map((item) => judge(item, arm)) }));
  const commits = [...new Set(columns.flatMap(({ judged }) => judged.flatMap(({ commit }) => commit ?? [])))];
  return {
    schemaVersion: 1,
    command: 'eval',
    run: { ...settings, commits, items: items.length, planned: planned.length },
    arms: columns.map(({ arm, judged }) => armReport(arm, judged)),
    differences: everyPair(columns).map(([baseline, { arm, judged }]) => ({
      arm,
      baseline: baseline.arm,
      ...bySubset(judged, (subset) => compareScores(subset(judged), subset(baseline.judged))),
    })),
    missed: items.flatMap((item) => {
      const wrong = arms.map((arm) => judge(item, arm)).filter((judged) => !isRight(judged));
      return wrong.length > 0
        ? { ...item, by: wrong.map(({ arm, outcome, reason }) => ({ arm, outcome, reason })) }
        : [];
    }),
  };
}
