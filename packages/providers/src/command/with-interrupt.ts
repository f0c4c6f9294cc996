import { RefuteError } from '@refute/core';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` with a signal that Ctrl-C aborts. */
export async function withInterrupt<R>(work: (signal: AbortSignal) => Promise<R>): Promise<R> {
  const interruption = new AbortController();
  const { signal } = interruption;
  const interrupt = (name: NodeJS.Signals): void => {
    interruption.abort(new RefuteError('aborted', 'Interrupted.'));
    // A second signal ends the process. Not `once`: signal-exit ends it now if it finds no other listener.
    setImmediate(() => process.off(name, interrupt));
  };
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  try {
    return await work(signal);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}
