import { sampleItems } from '../items/groups.js';
import { type Item, subjectOf } from '../items/item.js';
import { ARMS, isExamined, isHetero } from '../run/arms.js';
import { chooseArms } from '../run/choose-arms.js';
import { withLock } from '../run/lock-folder.js';
import { promptVersion } from '../run/prompt-version.js';
import { RunFolder } from '../run/run-folder.js';
import { type Manifest, RUN_FORMAT, VERDICT_RUN } from '../run/run-format.js';
import { runItems } from '../run/run-items.js';
import { askModels, chooseModels, finishRun, hashItems, printDryRun, type RunFlags } from './run-steps.js';

function modelsInUse({ arms, model, models, examiner }: Manifest): string[] {
  const examiners = examiner && arms.some(isExamined) ? [examiner] : [];
  return [...arms.flatMap((arm) => (isHetero(arm) ? models : model)), ...examiners];
}

function describeItem(item: Item): Manifest['items'][number] {
  const { id, label, hard = false } = item;
  return { id, label, hard, title: subjectOf(item).target.title };
}

/** A run on claims, diffs or findings. */
export async function runOnTexts(dataset: string, items: Item[], flags: RunFlags): Promise<void> {
  const { split, seed, limit, out } = flags;
  const sample = sampleItems(items, seed, limit);
  const models = chooseModels(flags);
  const arms = chooseArms(flags.arms, items, models.models);
  if (flags.dryRun || out === undefined) {
    return printDryRun(sample, arms, (client, item, arm) => ARMS[arm](client, subjectOf(item), models));
  }
  const manifest: Manifest = {
    schemaVersion: RUN_FORMAT,
    dataset,
    itemsHash: hashItems(items),
    split,
    seed,
    arms,
    ...models,
    promptVersion: await promptVersion(),
    items: sample.map(describeItem),
  };

  await withLock(out, async () => {
    const { folder } = await RunFolder.plan(out, VERDICT_RUN, manifest);
    const left = sample.filter(({ id }) => folder.armsLeft(id).length > 0);
    if (left.length === 0) return finishRun(folder, undefined);
    const work = { models: modelsInUse(manifest), total: left.length, unit: ' items' };
    const stopped = await askModels(folder, work, flags, (client, options) =>
      runItems(client, folder, left, options),
    );
    await finishRun(folder, stopped);
  });
}
