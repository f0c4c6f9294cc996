import { join } from 'node:path';
import { addUsage, NO_USAGE, type Usage } from '@refute/core';
import {
  type HistoryManifest,
  type HistoryResult,
  type HistoryRun,
  isJudged,
} from '../history/history-format.js';
import { type ChangeScore, scoreChange } from '../history/score-change.js';
import type { CommitItem } from '../items/commit-items.js';
import { chooseSplit } from '../items/read-dataset.js';
import { countPairs, type Estimate, pairedDifference, type Rate, rate } from '../statistics/intervals.js';
import { type Mean, meanOf } from '../statistics/means.js';
import { type Column, nameColumn, pairColumns, sharedItems } from './columns.js';

const RATES = ['recall', 'topThree', 'nearLines', 'falseAlarm'] as const;
const MEANS = [
  'findings',
  'blocking',
  'proved',
  'twins',
  'falseBlocking',
  'tokens',
  'freshTokens',
  'seconds',
  'costUsd',
] as const;
export type RateName = (typeof RATES)[number];
/** Each is a mean for one change. */
export type MeanName = (typeof MEANS)[number];

export interface HistoryScores extends Record<RateName, Rate>, Record<MeanName, Mean | null> {
  inconclusive: number;
  /** Items on which a call failed. */
  failed: number;
  usage: Usage;
  /** Whether some tokens were estimated from the text. */
  estimated: boolean;
}

/** `arm` less `baseline`, item by item. A `ratio` is of their sums. */
export interface HistoryDifference
  extends Record<RateName, Estimate | null>,
    Record<MeanName, (Mean & { ratio: number | null }) | null> {
  arm: string;
  baseline: string;
}

export interface HistoryReport {
  schemaVersion: 2;
  command: 'eval';
  runs: Array<Omit<HistoryManifest, 'schemaVersion' | 'items'> & { dir: string; planned: number }>;
  split: string;
  /** Those that every arm of every run has finished. Every figure is on these alone. */
  items: number;
  /** Flawed items with nothing to know their bug by, which recall leaves out. */
  unscored: number;
  arms: Array<Column & HistoryScores>;
  differences: HistoryDifference[];
  /** A known bug that an arm did not find, or an alarm that it raised. `report` is the file to show. */
  missed: Array<{ id: string; label: CommitItem['label']; split?: string; arm: string; report: string }>;
}

interface Scored extends ChangeScore {
  item: CommitItem;
  result: HistoryResult;
}

const each = <Name extends string, T>(names: readonly Name[], compute: (name: Name) => T): Record<Name, T> =>
  Object.fromEntries(names.map((name) => [name, compute(name)])) as Record<Name, T>;

function scoreColumn(changes: readonly Scored[]): HistoryScores {
  const results = changes.map(({ result }) => result);
  return {
    ...each(RATES, (name) => {
      const marks = changes.flatMap((change) => change[name] ?? []);
      return rate(marks.filter(Boolean).length, marks.length);
    }),
    ...each(MEANS, (name) => {
      const values = changes.flatMap((change) => change[name] ?? []);
      if (values.length === 0) return null;
      const mean = meanOf(values);
      return { ...mean, low: mean.low && Math.max(0, mean.low) };
    }),
    inconclusive: results.filter(({ outcome }) => outcome === 'inconclusive').length,
    failed: results.filter(({ error }) => error !== null).length,
    usage: results.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    estimated: results.some(({ estimated }) => estimated),
  };
}

function compare(
  changes: readonly Scored[],
  baseline: readonly Scored[],
): Omit<HistoryDifference, 'arm' | 'baseline'> {
  const pairsOf = <T>(read: (change: Scored) => T | null): Array<[T, T]> =>
    changes.flatMap((change, index): Array<[T, T]> => {
      const [own, other] = [read(change), read(baseline[index] as Scored)];
      return own === null || other === null ? [] : [[own, other]];
    });
  return {
    ...each(RATES, (name) => {
      const pairs = pairsOf((change) => change[name]);
      return pairs.length > 0 ? pairedDifference(countPairs(pairs)) : null;
    }),
    ...each(MEANS, (name) => {
      const pairs = pairsOf((change) => change[name]);
      if (pairs.length === 0) return null;
      const difference = meanOf(pairs.map(([own, other]) => own - other));
      const { sum } = meanOf(pairs.map(([, other]) => other));
      return { ...difference, ratio: sum > 0 ? 1 + difference.sum / sum : null };
    }),
  };
}

/** The figures of one run, or of several on the items that they share. `only` keeps one arm. */
export function buildHistoryReport(runs: readonly HistoryRun[], split = 'all', only?: string): HistoryReport {
  const armsOf = ({ manifest }: HistoryRun): HistoryManifest['arms'] =>
    manifest.arms.filter((arm) => arm === (only ?? arm));
  const finished = runs.map((run) =>
    run.finishedItems(armsOf(run), (result) => isJudged(run.manifest, result)),
  );
  const shared = sharedItems(finished, ({ id, commit, label }) => `${id} ${commit} ${label}`);
  const items = chooseSplit('this report', shared, split);
  const columns = runs.flatMap((run) =>
    armsOf(run).map((arm) => {
      const own = new Map(run.manifest.items.map((item) => [item.id, item]));
      const changes = items.map(({ id }): Scored => {
        const [item, result] = [own.get(id) as CommitItem, run.result(id, arm) as HistoryResult];
        return { item, result, ...scoreChange(item, result) };
      });
      return { ...nameColumn(run.dir, arm, runs.length), changes };
    }),
  );
  return {
    schemaVersion: 2,
    command: 'eval',
    runs: runs.map(({ dir, manifest: { schemaVersion, items, ...settings } }) => ({
      dir,
      ...settings,
      planned: items.filter((item) => split === 'all' || item.split === split).length,
    })),
    split,
    items: items.length,
    unscored:
      columns[0]?.changes.filter(({ item, recall }) => item.label === 'flawed' && recall === null).length ??
      0,
    arms: columns.map(({ changes, ...column }) => ({ ...column, ...scoreColumn(changes) })),
    differences: pairColumns(columns).map(([baseline, { name, changes }]) => ({
      arm: name,
      baseline: baseline.name,
      ...compare(changes, baseline.changes),
    })),
    missed: columns.flatMap(({ name, run, changes }) =>
      changes
        .filter(({ recall, falseAlarm }) => recall === false || falseAlarm)
        .map(({ item: { id, label, split }, result }) => ({
          id,
          label,
          split,
          arm: name,
          report: join(run, result.report),
        })),
    ),
  };
}
