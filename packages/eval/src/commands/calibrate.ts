import { count, renderJson, renderText } from '@refute/core';
import { prepareFile, printNotice, printOutput, saveFile } from '@refute/providers';
import { calibrate as fitCalibration } from '../calibrate/calibrate.js';
import { decideBallot } from '../votes/ballot.js';
import { readBallots } from '../votes/read-ballots.js';

interface CalibrateFlags {
  maxFalseAlarm: number;
  arm?: string;
  output?: string;
}

export async function calibrate(
  source: string,
  { maxFalseAlarm, arm: armName, output = '-' }: CalibrateFlags,
): Promise<void> {
  const { ballots, examined, arm, promptVersion } = await readBallots(source, armName);
  const { fitted, ...rule } = fitCalibration(ballots, maxFalseAlarm, examined);
  const text = renderJson({ ...rule, fitted: { ...fitted, arm, promptVersion } });
  if (
    !ballots.some((ballot) => ballot.label === 'flawed' && decideBallot(ballot, rule).outcome === 'refuted')
  ) {
    printNotice(
      'Within this budget these voters catch none of the flawed items. Do not gate on this calibration.',
    );
  }
  if (output === '-') return printOutput(text);

  saveFile(prepareFile(output), text);
  const rows = Object.entries(rule.weights).map(([voter, weight]) => [weight.toFixed(2), voter]);
  const items = `${count(fitted.sound, 'sound item')} and ${count(fitted.flawed, 'flawed one')}`;
  printOutput(
    renderText([
      { kind: 'text', text: `Wrote ${output}, fitted on ${items}${arm ? ` of the arm ${arm}` : ''}.` },
      { kind: 'table', header: ['weight', 'voter'], rows },
      {
        kind: 'text',
        text: `It refutes above a score of ${rule.threshold.toFixed(2)}. Judge it on other items, with refute-eval score.`,
      },
    ]),
  );
}
