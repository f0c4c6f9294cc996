import { parseCalibration, renderJson, renderText, requireFittedPanel } from '@refute/core';
import { readText } from '@refute/providers';
import { scoresTable } from '../report/format.js';
import { scoreItems } from '../statistics/scores.js';
import { decideBallot } from '../votes/ballot.js';
import { readBallots } from '../votes/read-ballots.js';

interface ScoreFlags {
  calibration?: string;
  arm?: string;
  json?: boolean;
}

export async function score(source: string, flags: ScoreFlags): Promise<void> {
  const calibration =
    flags.calibration === undefined ? undefined : parseCalibration(await readText(flags.calibration));
  const { ballots, examined, arm } = await readBallots(source, flags.arm);
  if (calibration) requireFittedPanel(calibration, ballots[0]?.votes ?? [], examined);
  const scores = scoreItems(ballots.map((ballot) => decideBallot(ballot, calibration)));
  const rule = calibration ? 'calibration' : 'majority';
  process.stdout.write(
    flags.json
      ? renderJson({ schemaVersion: 1, rule, arm, ...scores })
      : renderText([
          { kind: 'text', text: `${arm ? `The votes of the arm ${arm}` : 'The votes'}, with 95% intervals:` },
          scoresTable('rule', [[rule, scores]]),
        ]),
  );
}
