import { type ErrorCode, mapConcurrently, type RunSummary } from '@refute/core';

export type Stop = RunSummary['stopped'];

/** Whether no further call can be answered in this sitting. */
export const endsRun = (code: ErrorCode): boolean =>
  ['auth', 'credit', 'budget', 'aborted', 'pending'].includes(code);

/** Does tasks in order, `width` at a time. A task gives the reason if it left work undone, and so does this. */
export async function workThrough<T>(
  tasks: readonly T[],
  width: number,
  work: (task: T) => Promise<Stop>,
): Promise<Stop> {
  let stop: Stop;
  // A batch wants every pending call; after any other stop, later items would make the sample unfair.
  const hasHalted = (): boolean => stop !== undefined && stop.code !== 'pending';
  await mapConcurrently(tasks, width, async (task) => {
    if (hasHalted()) return;
    const stopped = await work(task);
    if (stopped && !hasHalted()) stop = stopped;
  });
  return stop;
}
