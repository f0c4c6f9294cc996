import { statSync } from 'node:fs';
import { RefuteError } from '@refute/core';
import { holdsHistoryRun } from '../history/history-format.js';
import { type ArmName, isExamined, needsFindings, votesAsCounted } from '../run/arms.js';
import { RunFolder } from '../run/run-folder.js';
import { VERDICT_RUN, type VerdictRun } from '../run/run-format.js';
import type { Ballot } from './ballot.js';
import { readVotes } from './read-votes.js';

export interface Recorded {
  ballots: Ballot[];
  examined: boolean;
  /** These two are known for a run only. */
  arm?: ArmName;
  promptVersion?: string;
}

/** Those nearest to what `refute` runs come first. */
const PREFERRED: ArmName[] = ['hetero-examined', 'examined', 'hetero', 'panel', 'single'];

function chooseArm({ dir, manifest: { arms } }: VerdictRun, named: string | undefined): ArmName {
  const voting = PREFERRED.filter((arm) => arms.includes(arm));
  const arm = voting.find((name) => name === (named?.toLowerCase() ?? name));
  if (arm) return arm;
  throw new RefuteError(
    'input',
    arms.every(needsFindings)
      ? `${dir} holds no votes, as verify and spar cast none. See their figures with refute-eval report.`
      : `${dir} holds no votes of the arm "${named}". Choose from: ${voting.join(', ')}.`,
  );
}

/** The votes of one arm of a run, or of a JSONL file. */
export async function readBallots(source: string, armName?: string): Promise<Recorded> {
  if (!statSync(source, { throwIfNoEntry: false })?.isDirectory()) {
    if (armName) throw new RefuteError('input', `--arm is for a run's folder, which ${source} is not.`);
    return { ballots: await readVotes(source), examined: false };
  }
  if (await holdsHistoryRun(source))
    throw new RefuteError('input', `${source} is a run on commits, which holds no votes.`);
  const folder = await RunFolder.read(source, VERDICT_RUN);
  const arm = chooseArm(folder, armName);
  const ballots = folder.finishedItems([arm]).map(({ id, label }) => ({
    id,
    label,
    votes: votesAsCounted(arm, folder.result(id, arm)?.votes ?? []),
  }));
  return { ballots, examined: isExamined(arm), arm, promptVersion: folder.manifest.promptVersion };
}
