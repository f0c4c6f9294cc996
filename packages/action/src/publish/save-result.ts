import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setOutput, summary } from '@actions/core';
import { RefuteError } from '@refute/core';
import { type Environment, prepareFile, saveFile } from '@refute/providers';
import { isBehindLink } from '../checkout/is-behind-link.js';
import type { Result } from '../review/result.js';
import type { Inputs } from '../step/inputs.js';
import { logLine, warn } from '../step/log.js';
import { fitMarkdown } from './fit-markdown.js';

/** GitHub drops a step's summary that is larger than 1 MiB. */
const MAX_SUMMARY_BYTES = 1_000_000;

/** Fails now, rather than after the run has been paid for. */
export function prepareSarifFile({ sarifFile, findings, workspace }: Inputs): void {
  if (!sarifFile) return;
  const refuse = (reason: string): RefuteError =>
    new RefuteError('input', `Cannot write ${sarifFile}: ${reason}. Choose another sarif-file.`);
  if (sarifFile === findings) throw refuse('it holds the findings');
  if (isBehindLink(sarifFile, workspace)) throw refuse('it is behind a link');
  prepareFile(sarifFile);
}

export async function writeJobSummary(markdown: string): Promise<void> {
  await summary
    .addRaw(markdown)
    .write()
    .catch((error: Error) => warn(`The job summary was not written: ${error.message}`));
}

/** Everything that needs no token: the job summary, the files and the outputs. */
export async function saveResult(result: Result, { sarifFile }: Inputs, env: Environment): Promise<void> {
  await writeJobSummary(
    fitMarkdown(result.view, MAX_SUMMARY_BYTES, "the file that the step's report output names"),
  );
  const report = join(mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), 'refute-')), 'report.json');
  saveFile(report, result.json);
  if (sarifFile) saveFile(sarifFile, result.sarif());

  setOutput('outcome', result.outcome);
  setOutput('kill-shot', logLine(result.objections[0]?.text ?? ''));
  setOutput('score', Number(result.score.toFixed(2)));
  setOutput('report', report);
}
