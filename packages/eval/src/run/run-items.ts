import { type LLMClient, pickLenses } from '@refute/core';
import { ownCommit } from '../installation.js';
import { type Item, subjectOf } from '../items/item.js';
import { ARMS, isPanel } from './arms.js';
import { CallLog } from './call-log.js';
import { CallMeter } from './call-meter.js';
import type { VerdictRun } from './run-format.js';
import { type Stop, workThrough } from './work-through.js';

export interface RunItemsOptions {
  /** Calls in flight in the whole run. Default: 16, or one item at a time on a model in this process. */
  concurrency?: number;
  signal: AbortSignal;
  onDone: () => void;
}

/** Items that queued for one local model would count each other's time as their own. */
export const defaultConcurrency = (models: readonly string[], callsAnItem: number): number =>
  models.some((name) => name.startsWith('local:')) ? callsAnItem : 16;

/** Runs the arms that are left on each item, in order, and saves each result. Gives the reason if work is left. */
export async function runItems(
  client: LLMClient,
  folder: VerdictRun,
  items: readonly Item[],
  options: RunItemsOptions,
): Promise<Stop> {
  const { arms, model, models, examiner, promptVersion } = folder.manifest;
  const callsAtOnce = arms.some(isPanel) ? pickLenses().length : 1;
  const { concurrency = defaultConcurrency([model, ...models], callsAtOnce), signal, onDone } = options;
  const log = await CallLog.open(folder.callsFile, client);
  const commit = ownCommit();

  return workThrough(items, Math.max(1, Math.floor(concurrency / callsAtOnce)), async (item) => {
    const subject = subjectOf(item);
    let pending: Stop;
    for (const arm of folder.armsLeft(item.id)) {
      const meter = new CallMeter(log);
      const settings = { model, models, examiner, concurrency, signal };
      const { stopped, ...verdict } = await ARMS[arm](meter, subject, settings);
      if (stopped && stopped.code !== 'pending') return stopped;
      if (stopped) pending = stopped;
      else folder.save({ id: item.id, arm, ...verdict, ...meter.cost(concurrency), promptVersion, commit });
    }
    onDone();
    return pending;
  });
}
