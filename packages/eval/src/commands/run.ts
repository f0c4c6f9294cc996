import { RefuteError } from '@refute/core';
import { checkCommitItems, namesCommits } from '../items/commit-items.js';
import { chooseIds, readDataset } from '../items/read-dataset.js';
import { checkItems } from '../items/read-items.js';
import { recordSettings } from '../review-settings.js';
import { runOnCommits } from './run-on-commits.js';
import { runOnTexts } from './run-on-texts.js';
import type { RunFlags } from './run-steps.js';

export async function run(name: string, flags: RunFlags): Promise<void> {
  if (flags.out === undefined && !flags.dryRun) {
    throw new RefuteError('input', 'Name the folder that keeps the run, with --out DIR.');
  }
  const dataset = await readDataset(name);
  if (namesCommits(dataset))
    return runOnCommits(name, chooseIds(name, checkCommitItems(dataset, flags.split), flags.ids), flags);

  const items = chooseIds(name, checkItems(dataset, flags.split), flags.ids);
  const [unfit] = [
    ...Object.keys(recordSettings(flags)),
    ...['repos', 'judge'].filter((key) => key in flags).map((key) => `--${key}`),
  ];
  if (unfit) throw new RefuteError('input', `${unfit} is for items that name commits, and ${name} has none.`);
  return runOnTexts(name, items, flags);
}
