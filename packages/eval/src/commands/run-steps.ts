// What the runs on commits and on texts have in common.
import { join } from 'node:path';
import { count, dryRun, type LLMClient, oneLine, RefuteError, renderText } from '@refute/core';
import type { Settings } from '@refute/jobs';
import { namedModels, openProgressBar, printNotice, printOutput, resolveModels } from '@refute/providers';
import { fingerprint } from '../fingerprint.js';
import { formatNumber } from '../report/format.js';
import { note, table } from '../report/page.js';
import type { ArmModels } from '../run/arms.js';
import type { AnyManifest, AnyResult, RunFolder } from '../run/run-folder.js';
import type { RunItemsOptions } from '../run/run-items.js';
import type { Stop } from '../run/work-through.js';
import { onModels } from './on-models.js';
import { report } from './report.js';

export interface RunFlags extends Settings {
  out?: string;
  arms?: string[];
  split: string;
  seed: number;
  limit?: number;
  ids?: string[];
  repos?: string;
}

export const resolveModel = (name: string | undefined): string | undefined =>
  name && resolveModels([name], process.env)[0];

export function chooseModels({ model, models, local, examiner, dryRun }: RunFlags): ArmModels {
  if (dryRun) return { model: 'none', models: models ?? [] };
  const several = models ? resolveModels(namedModels({ models, local }), process.env) : [];
  const [one = ''] = resolveModels(namedModels({ model: model ?? several[0], local }), process.env);
  return { model: one, models: several, examiner: resolveModel(examiner) };
}

export const hashItems = (items: readonly object[]): string =>
  fingerprint(items.map(fingerprint).sort()).slice(0, 12);

/** Starts the run, and lets `work` do `total` steps of it on these models, under a progress bar. */
export function askModels(
  folder: RunFolder<AnyManifest, AnyResult>,
  { models, total, unit }: { models: string[]; total: number; unit: string },
  flags: RunFlags,
  work: (client: LLMClient, options: RunItemsOptions & { contextTokens?: number }) => Promise<Stop>,
): Promise<Stop> {
  const cache = flags.cache ?? (flags.batchIn || flags.batchOut ? join(folder.dir, 'cache') : undefined);
  return onModels(models, { ...flags, cache }, async ({ client, contextTokens }, signal) => {
    folder.start();
    const bar = openProgressBar({ label: 'Running', total, unit });
    let done = 0;
    const options = {
      concurrency: flags.concurrency,
      contextTokens,
      signal,
      onDone: () => bar.update(++done),
    };
    return work(client, options).finally(() => bar.stop());
  });
}

/** Prints the report, unless the run stopped or measured nothing. */
export async function finishRun(
  { dir, results }: RunFolder<AnyManifest, AnyResult & { outcome: string }>,
  stopped: Stop,
): Promise<void> {
  printNotice(`${count(results.length, 'result')} in ${dir}.`);
  if (stopped) throw new RefuteError(stopped.code, `${stopped.message} Run the command again to go on.`);
  const failure = results.find(({ error }) => error !== null)?.error;
  if (failure && results.every(({ error, outcome }) => error !== null && outcome === 'inconclusive')) {
    throw new RefuteError(
      'provider',
      `Nothing was measured, as calls failed on every item: ${oneLine(failure)}`,
    );
  }
  if (failure) printNotice(`Some calls failed, and are asked again on resume: ${oneLine(failure)}`);
  await report([dir], {});
}

/** Prints what each arm would send first, on all the items. */
export async function printDryRun<Item, Arm extends string>(
  items: readonly Item[],
  arms: readonly Arm[],
  runArm: (client: LLMClient, item: Item, arm: Arm) => Promise<unknown>,
): Promise<void> {
  const rows: string[][] = [];
  for (const arm of arms) {
    const { estimate } = await dryRun('panel', { targets: [] }, async (client) => {
      for (const item of items) await runArm(client, item, arm);
    });
    rows.push([arm, formatNumber(estimate.calls), formatNumber(estimate.promptTokens)]);
  }
  printOutput(
    renderText([
      { kind: 'heading', level: 1, text: `Dry run: ${count(items.length, 'item')}, and no model was asked` },
      table(['arm, had it run alone', 'calls', 'prompt tokens'], rows),
      note('This is a floor. Look-ups, examiners, repairs and a judge come on top.'),
    ]),
  );
}
