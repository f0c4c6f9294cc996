import { RefuteError } from '@refute/core';
import { type JobContext, withProofs } from '@refute/jobs';
import { printNotice, withInterrupt } from '@refute/providers';
import { findClones } from '../clones/find-clones.js';
import { planCommit, type ReviewSetup, runHistoryArm } from '../history/history-arms.js';
import {
  HISTORY_ARMS,
  HISTORY_FORMAT,
  HISTORY_RUN,
  type HistoryArm,
  type HistoryManifest,
} from '../history/history-format.js';
import { historyPromptVersion } from '../history/history-prompts.js';
import { runCommits, tasksLeft } from '../history/run-commits.js';
import type { CommitItem } from '../items/commit-items.js';
import { sampleItems } from '../items/groups.js';
import { recordSettings, reviewSettings } from '../review-settings.js';
import { withLock } from '../run/lock-folder.js';
import { RunFolder, requireSame } from '../run/run-folder.js';
import {
  askModels,
  chooseModels,
  finishRun,
  hashItems,
  printDryRun,
  type RunFlags,
  resolveModel,
} from './run-steps.js';

function chooseHistoryArms(named: readonly string[] = ['agent', 'review']): HistoryArm[] {
  const names = named.map((name) => name.toLowerCase());
  const unknown = names.find((name) => !HISTORY_ARMS.some((arm) => arm === name));
  if (unknown === undefined) return HISTORY_ARMS.filter((arm) => names.includes(arm));
  throw new RefuteError(
    'input',
    `"${unknown}" is no arm for commits. Choose from: ${HISTORY_ARMS.join(', ')}.`,
  );
}

/** Many commits of one repository would give the same notice. */
function quietContext(): JobContext {
  const told = new Set<string>();
  const onNotice = (message: string): void => {
    if (!told.has(message)) printNotice(message);
    told.add(message);
  };
  return { env: process.env, cwd: process.cwd(), onNotice };
}

/** Fails where there is no sandbox, before any arm has paid for a call. */
function requireSandbox(item: CommitItem, setup: ReviewSetup): Promise<void> {
  return withInterrupt(async (signal) => {
    const { change, settings } = await planCommit(item, setup);
    await withProofs(change, { ...settings, prove: true }, { ...setup.context, signal }, async () => {});
  });
}

/** A run on commits of real repositories. */
export async function runOnCommits(dataset: string, items: CommitItem[], flags: RunFlags): Promise<void> {
  const { split, seed, limit, out } = flags;
  const sample = sampleItems(items, seed, limit);
  const arms = chooseHistoryArms(flags.arms);
  const settings = reviewSettings(flags);
  const setup = { clones: await findClones(sample, flags.repos), settings, context: quietContext() };
  if (flags.dryRun || out === undefined) {
    return printDryRun(sample, arms, async (client, item, arm) =>
      runHistoryArm(
        arm === 'proved' ? 'review' : arm,
        client,
        await planCommit(item, setup),
        {},
        setup.context,
      ),
    );
  }
  const manifest: HistoryManifest = {
    schemaVersion: HISTORY_FORMAT,
    dataset,
    itemsHash: hashItems(items),
    split,
    seed,
    arms,
    ...chooseModels(flags),
    settings: recordSettings(flags),
    judge: resolveModel(flags.judge),
    promptVersion: await historyPromptVersion(),
    items: sample,
  };

  await withLock(out, async () => {
    const { folder, saved } = await RunFolder.plan(out, HISTORY_RUN, manifest);
    manifest.judge ??= saved?.judge;
    const left = tasksLeft(folder);
    if (left.length === 0) return finishRun(folder, undefined);
    const reviews = left.filter(({ needsReview }) => needsReview);
    if (saved && reviews.length > 0)
      requireSame(
        out,
        { 'prompt version': saved.promptVersion },
        { 'prompt version': manifest.promptVersion },
      );
    manifest.promptVersion = saved?.promptVersion ?? manifest.promptVersion;
    const toProve = reviews.find(({ arm }) => arm === 'proved');
    if (toProve) await requireSandbox(toProve.item, setup);

    const { model, models, examiner, judge } = manifest;
    const inUse = [...(reviews.length > 0 ? [model, ...models, examiner] : []), judge];
    const work = { models: inUse.filter((name) => name !== undefined), total: left.length, unit: ' reviews' };
    const stopped = await askModels(folder, work, flags, (client, options) =>
      runCommits(client, folder, setup, options),
    );
    await finishRun(folder, stopped);
  });
}
