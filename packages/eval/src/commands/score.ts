import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseCalibration, RefuteError, renderJson, renderText, requireFittedPanel } from '@refute/core';
import { printOutput, readText } from '@refute/providers';
import { HISTORY_RUN, holdsHistoryRun } from '../history/history-format.js';
import { scoresTable } from '../report/format.js';
import { buildHistoryReport } from '../report/history-report.js';
import { historyPage } from '../report/history-view.js';
import { RunFolder } from '../run/run-folder.js';
import { scoreItems } from '../statistics/scores.js';
import { decideBallot } from '../votes/ballot.js';
import { readBallots } from '../votes/read-ballots.js';

interface ScoreFlags {
  calibration?: string;
  arm?: string;
  json?: boolean;
}

async function scoreHistory(dir: string, { arm: named, calibration, json }: ScoreFlags): Promise<void> {
  if (calibration)
    throw new RefuteError('input', `--calibration is for a panel's votes, and ${dir} holds none.`);
  const run = await RunFolder.read(dir, HISTORY_RUN);
  const { arms, judge } = run.manifest;
  const arm = named?.toLowerCase() ?? (arms.includes('review') ? 'review' : arms[0]);
  if (!arms.some((each) => each === arm)) {
    throw new RefuteError('input', `${dir} has no arm "${named}". Choose from: ${arms.join(', ')}.`);
  }
  const figures = buildHistoryReport([run], 'all', arm);
  const { head, figures: tables } = historyPage(figures);
  printOutput(
    json
      ? renderJson({ schemaVersion: 1, rule: judge ? 'judge' : 'lines', ...figures.arms[0] })
      : renderText([...head, ...tables]),
  );
}

export async function score(source: string, flags: ScoreFlags): Promise<void> {
  if (existsSync(join(source, 'run.json')) && (await holdsHistoryRun(source)))
    return scoreHistory(source, flags);
  const calibration =
    flags.calibration === undefined ? undefined : parseCalibration(await readText(flags.calibration));
  const { ballots, examined, arm } = await readBallots(source, flags.arm);
  if (calibration) requireFittedPanel(calibration, ballots[0]?.votes ?? [], examined);
  const scores = scoreItems(ballots.map((ballot) => decideBallot(ballot, calibration)));
  const rule = calibration ? 'calibration' : 'majority';
  printOutput(
    flags.json
      ? renderJson({ schemaVersion: 1, rule, arm, ...scores })
      : renderText([
          { kind: 'text', text: `${arm ? `The votes of the arm ${arm}` : 'The votes'}, with 95% intervals:` },
          scoresTable('rule', [[rule, scores]]),
        ]),
  );
}
