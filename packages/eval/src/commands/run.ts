import { join } from 'node:path';
import { count, oneLine, RefuteError } from '@refute/core';
import {
  type ModelFlags,
  namedModels,
  openProgressBar,
  printNotice,
  resolveModels,
  withModels,
} from '@refute/providers';
import { fingerprint } from '../fingerprint.js';
import { sampleItems } from '../items/groups.js';
import { type Item, subjectOf } from '../items/item.js';
import { readItems } from '../items/read-items.js';
import { type ArmModels, isExamined, isHetero } from '../run/arms.js';
import { chooseArms } from '../run/choose-arms.js';
import { promptVersion } from '../run/prompt-version.js';
import { RunFolder } from '../run/run-folder.js';
import { type Manifest, RUN_FORMAT } from '../run/run-format.js';
import { runItems } from '../run/run-items.js';
import { report } from './report.js';

export interface RunFlags extends ModelFlags {
  out: string;
  arms?: string[];
  split: string;
  seed: number;
  limit?: number;
  examiner?: string;
}

function chooseModels({ model, models, local, examiner }: RunFlags): ArmModels {
  const several = models ? resolveModels(namedModels({ models, local }), process.env) : [];
  const [one = ''] = resolveModels(namedModels({ model: model ?? several[0], local }), process.env);
  return { model: one, models: several, examiner: examiner && resolveModels([examiner], process.env)[0] };
}

function modelsInUse({ arms, model, models, examiner }: Manifest): string[] {
  const examiners = examiner && arms.some(isExamined) ? [examiner] : [];
  return [...arms.flatMap((arm) => (isHetero(arm) ? models : model)), ...examiners];
}

function describeItem(item: Item): Manifest['items'][number] {
  const { id, label, hard = false } = item;
  return { id, label, hard, title: subjectOf(item).target.title };
}

async function ask(folder: RunFolder, items: readonly Item[], flags: RunFlags): ReturnType<typeof runItems> {
  const cache = flags.cache ?? (flags.batchIn || flags.batchOut ? join(flags.out, 'cache') : undefined);
  return withModels(modelsInUse(folder.manifest), { ...flags, cache }, async ({ client }, signal) => {
    await folder.start();
    const bar = openProgressBar({ label: 'Judging', total: items.length, unit: ' items' });
    let done = 0;
    const options = { concurrency: flags.concurrency, signal, onItem: () => bar.update(++done) };
    return runItems(client, folder, items, options).finally(() => bar.stop());
  });
}

export async function run(dataset: string, flags: RunFlags): Promise<void> {
  const { split, seed, limit, out } = flags;
  const items = await readItems(dataset, split);
  const sample = sampleItems(items, seed, limit);
  const models = chooseModels(flags);
  const folder = await RunFolder.plan(out, {
    schemaVersion: RUN_FORMAT,
    dataset,
    itemsHash: fingerprint(items.map(fingerprint).sort()).slice(0, 12),
    split,
    seed,
    arms: chooseArms(flags.arms, items, models.models),
    ...models,
    promptVersion: await promptVersion(),
    items: sample.map(describeItem),
  });

  const left = sample.filter(({ id }) => folder.armsLeft(id).length > 0);
  const stopped = left.length > 0 ? await ask(folder, left, flags) : undefined;
  const results = sample.flatMap(({ id }) =>
    folder.manifest.arms.flatMap((arm) => folder.result(id, arm) ?? []),
  );
  printNotice(`${count(results.length, 'result')} in ${out}.`);
  if (stopped) throw new RefuteError(stopped.code, `${stopped.message} Run the command again to go on.`);
  const failure = results.find(({ error }) => error !== null)?.error;
  if (failure && results.every(({ error, outcome }) => error !== null && outcome === 'inconclusive')) {
    throw new RefuteError(
      'provider',
      `Nothing was measured, as calls failed on every item: ${oneLine(failure)}`,
    );
  }
  if (failure) printNotice(`Some calls failed, and are asked again on resume: ${oneLine(failure)}`);
  await report(out, {});
}
