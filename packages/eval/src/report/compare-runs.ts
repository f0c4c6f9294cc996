import { count } from '@refute/core';
import type { Result, VerdictRun } from '../run/run-format.js';
import { type Scores, scoreItems } from '../statistics/scores.js';
import { sum } from '../statistics/summaries.js';
import { type Column, nameColumn, pairColumns, sharedItems } from './columns.js';
import { compareScores, type Difference } from './eval-report.js';
import { formatDifference, formatNumber, scoresTable } from './format.js';
import { labelledLines, note, type Page, table } from './page.js';

/** Runs on claims, diffs or findings, on the items that all of them have finished. */
export interface Comparison {
  schemaVersion: 1;
  command: 'eval';
  runs: Array<{ dir: string; dataset: string; model: string; promptVersion: string }>;
  items: number;
  arms: Array<Column & { all: Scores; tokens: number }>;
  differences: Array<{ arm: string; baseline: string; all: Difference['all'] }>;
}

export function compareRuns(runs: readonly VerdictRun[]): Comparison {
  const finished = runs.map((run) => run.finishedItems(run.manifest.arms));
  const items = sharedItems(finished, ({ id, label, title }) => `${id} ${label} ${title}`);
  const columns = runs.flatMap((run) =>
    run.manifest.arms.map((arm) => ({
      ...nameColumn(run.dir, arm, runs.length),
      judged: items.map((item) => ({ ...item, ...(run.result(item.id, arm) as Result) })),
    })),
  );
  return {
    schemaVersion: 1,
    command: 'eval',
    runs: runs.map(({ dir, manifest: { dataset, model, promptVersion } }) => ({
      dir,
      dataset,
      model,
      promptVersion,
    })),
    items: items.length,
    arms: columns.map(({ judged, ...column }) => ({
      ...column,
      all: scoreItems(judged),
      tokens: sum(judged.map(({ usage }) => usage.promptTokens + usage.completionTokens)),
    })),
    differences: pairColumns(columns).map(([baseline, { name, judged }]) => ({
      arm: name,
      baseline: baseline.name,
      all: compareScores(judged, baseline.judged),
    })),
  };
}

export function comparisonPage({ runs, items, arms, differences }: Comparison): Page {
  const facts = runs.map((run) => [
    run.dir,
    `${run.dataset}, model ${run.model}, prompts ${run.promptVersion}`,
  ]);
  const paired = differences.map(({ arm, baseline, all }) => [
    `${arm} vs ${baseline}`,
    ...[all.recall, all.falseAlarm, all.accuracy].map(formatDifference),
  ]);
  return {
    head: [
      {
        kind: 'heading',
        level: 1,
        text: `${count(runs.length, 'run')}, on ${count(items, 'item')} in common`,
      },
      ...labelledLines(Object.fromEntries(facts)),
    ],
    points: arms.map(({ name, all, tokens }) => ({ arm: name, ...all, tokens: tokens / items })),
    figures: [
      scoresTable(
        'arm',
        arms.map(({ name, all }) => [name, all]),
      ),
      table(['paired, in points', 'recall', 'false alarms', 'accuracy'], paired),
      table(
        ['arm', 'tokens an item'],
        arms.map(({ name, tokens }) => [name, formatNumber(tokens / items)]),
      ),
      note('In brackets: 95% intervals. A difference whose interval holds 0 may be chance.'),
    ],
    missed: [],
    fewMissed: [],
  };
}
