// Measures calibration on recorded votes: npm run cross-validate -- FOLDER [SEED]
// Each item is decided by a calibration that was fitted without it and its relatives.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { RefuteError, renderMarkdown } from '@refute/core';
import { reportFailure } from '@refute/providers';
import { calibrate } from '../packages/eval/src/calibrate/calibrate.js';
import { splitFolds } from '../packages/eval/src/items/groups.js';
import { formatNumber, formatRate } from '../packages/eval/src/report/format.js';
import type { Rate } from '../packages/eval/src/statistics/intervals.js';
import { scoreItems } from '../packages/eval/src/statistics/scores.js';
import { mean } from '../packages/eval/src/statistics/summaries.js';
import { decideBallot } from '../packages/eval/src/votes/ballot.js';
import { readVotes } from '../packages/eval/src/votes/read-votes.js';

const MAX_FALSE_ALARM = 0.1;
const HEADER = [
  'votes',
  ...['majority', 'calibrated', 'no negative weight'].flatMap((rule) => [`${rule}: recall`, 'false alarms']),
];

async function measure(file: string, seed: number): Promise<Rate[]> {
  const ballots = await readVotes(file);
  const majority = ballots.map((ballot) => decideBallot(ballot));
  const calibrated = [false, true].map((asIfExamined) =>
    splitFolds(ballots, seed).flatMap(({ training, heldOut }) => {
      const calibration = calibrate(training, MAX_FALSE_ALARM, asIfExamined);
      return heldOut.map((ballot) => decideBallot(ballot, calibration));
    }),
  );
  return [majority, ...calibrated].map(scoreItems).flatMap(({ recall, falseAlarm }) => [recall, falseAlarm]);
}

async function main([given, seed = '1']: string[]): Promise<void> {
  // npm runs a script in the repository's root, wherever the user stands.
  const { INIT_CWD = '' } = process.env;
  const folder = given && resolve(INIT_CWD, given);
  const names = folder
    ? readdirSync(folder)
        .filter((name) => name.endsWith('.jsonl'))
        .sort()
    : [];
  if (!folder || names.length === 0 || !/^\d+$/.test(seed))
    throw new RefuteError('input', 'Give a folder of JSONL files of recorded votes, and optionally a seed.');

  const sets = await Promise.all(names.map((name) => measure(join(folder, name), Number(seed))));
  const means = HEADER.slice(1).map((_, column) =>
    mean(sets.map((rates) => 100 * (rates[column]?.value ?? 0))),
  );
  const rows = [
    ...sets.map((rates, index) => [names[index] ?? '', ...rates.map(formatRate)]),
    ['mean', ...means.map((value) => `${formatNumber(value, 1)}%`)],
  ];
  process.stdout.write(renderMarkdown([{ kind: 'table', header: HEADER, rows }]));
}

process.exitCode = await main(process.argv.slice(2)).then(() => 0, reportFailure);
