import { resolve } from 'node:path';
import { RefuteError, type RunEvent } from '@refute/core';
import { adversarializeJob, type Settings } from '@refute/jobs';
import { printNotice, readText } from '@refute/providers';
import type { ExitCode } from '@refute/providers/flags';
import { configured } from '../here.js';
import { Session } from '../session.js';

async function readTask(words: string[]): Promise<string> {
  const typed = words.join(' ');
  const task = typed === '-' ? (await readText('-')).trim() : typed;
  if (task.trim()) return task;
  throw new RefuteError(
    'input',
    'What is the task? Give it in quotes, as in: refute adversarialize "Make parseDate reject 30 February"',
  );
}

/** The first Ctrl-C stops the run. A second must not cut off saving or applying the patch. */
const jobThatKeepsItsPatch: typeof adversarializeJob = (input, settings, context) => {
  const onEvent = (event: RunEvent): void => {
    if (event.type === 'run-start') process.on('SIGINT', () => {});
    context.onEvent?.(event);
  };
  return adversarializeJob(input, settings, { ...context, onEvent });
};

export async function runAdversarializeCommand(words: string[], flags: Settings): Promise<ExitCode> {
  const settings = await configured('adversarialize', flags);
  const task = await readTask(words);
  const { patch, output, context = [] } = settings;
  if (patch === '-' || (patch && output && resolve(patch) === resolve(output)))
    throw new RefuteError('input', '--patch needs a file of its own, apart from the report.');
  const session = new Session(settings, { inputs: context });
  const report = await session.run(jobThatKeepsItsPatch, { task });
  if (output && 'patch' in report && report.patch.file) printNotice(`The patch is in ${report.patch.file}.`);
  return session.finish(report);
}
