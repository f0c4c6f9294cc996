import { RefuteError } from '@refute/core';

const waiters = new WeakMap<AbortSignal, Set<() => void>>();

/** A run's calls share one signal, and Node warns of a leak past ten listeners: so they share a listener. */
function waitersOn(signal: AbortSignal): Set<() => void> {
  const known = waiters.get(signal);
  if (known) return known;
  const stops = new Set<() => void>();
  signal.addEventListener('abort', () => {
    for (const stop of stops) stop();
  });
  waiters.set(signal, stops);
  return stops;
}

/** Starts the work and gives its result, or rejects with code `aborted` as soon as a signal fires. */
export async function unlessAborted<T>(
  start: () => Promise<T>,
  ...signals: Array<AbortSignal | undefined>
): Promise<T> {
  const lists = signals.filter((signal) => signal !== undefined).map(waitersOn);
  let stop = (): void => {};
  try {
    return await new Promise<T>((resolve, reject) => {
      stop = (): void => reject(new RefuteError('aborted', 'The call was stopped.'));
      if (signals.some((signal) => signal?.aborted)) return stop();
      for (const list of lists) list.add(stop);
      start().then(resolve, reject);
    });
  } finally {
    for (const list of lists) list.delete(stop);
  }
}

export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const start = (): Promise<void> =>
    new Promise((resolve) => {
      timer = setTimeout(resolve, ms);
    });
  await unlessAborted(start, signal).finally(() => clearTimeout(timer));
}
