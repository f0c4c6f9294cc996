import { type LLMClient, pickLenses, type RunSummary } from '@refute/core';
import { ownCommit } from '../installation.js';
import { type Item, subjectOf } from '../items/item.js';
import { isPanel } from './arms.js';
import { CallLog } from './call-log.js';
import { judgeItem } from './judge-item.js';
import type { RunFolder } from './run-folder.js';

interface RunItemsOptions {
  /** Calls in flight in the whole run. Default: 16, or one item at a time on a model in this process. */
  concurrency?: number;
  signal: AbortSignal;
  onItem: () => void;
}

/** Runs the arms that are left on each item, in order, and saves each result. Gives the reason if work is left. */
export async function runItems(
  client: LLMClient,
  folder: RunFolder,
  items: readonly Item[],
  options: RunItemsOptions,
): Promise<RunSummary['stopped']> {
  const { arms, model, models, examiner, promptVersion } = folder.manifest;
  const callsAtOnce = arms.some(isPanel) ? pickLenses().length : 1;
  // Items that queued for one local model would count each other's time as their own.
  const isLocal = [model, ...models].some((name) => name.startsWith('local:'));
  const { concurrency = isLocal ? callsAtOnce : 16, signal, onItem } = options;
  const log = await CallLog.open(folder.callsFile, client);
  const commit = ownCommit();
  const queue = items.values();
  let stop: RunSummary['stopped'];
  // A batch wants every pending call; after any other stop, later items would make the sample unfair.
  const hasHalted = (): boolean => stop !== undefined && stop.code !== 'pending';

  const drain = async (): Promise<void> => {
    for (const item of queue) {
      const subject = subjectOf(item);
      for (const arm of folder.armsLeft(item.id)) {
        if (hasHalted()) return;
        const { stopped, ...judged } = await judgeItem(log, arm, subject, {
          model,
          models,
          examiner,
          concurrency,
          signal,
        });
        if (!stopped) folder.save({ id: item.id, arm, ...judged, promptVersion, commit });
        else if (!hasHalted()) stop = stopped;
      }
      onItem();
    }
  };
  const width = Math.min(items.length, Math.max(1, Math.floor(concurrency / callsAtOnce)));
  await Promise.all(Array.from({ length: width }, drain));
  return stop;
}
