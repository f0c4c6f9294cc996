import { setMaxListeners } from 'node:events';
import { type Connected, runOnModels, type Settings } from '@refute/jobs';
import { printNotice, setupProgressBars, withInterrupt } from '@refute/providers';

/** Connects the models as refute does, for as long as `work` takes. Ctrl-C aborts its signal. */
export function onModels<Result>(
  models: readonly string[],
  settings: Settings,
  work: (connected: Connected, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const shell = {
    env: process.env,
    cwd: process.cwd(),
    onNotice: printNotice,
    onProgress: setupProgressBars(),
  };
  return withInterrupt((signal) => {
    // Every item under way listens to it.
    setMaxListeners(0, signal);
    return runOnModels(models, settings, { ...shell, signal }, (connected) => work(connected, signal));
  });
}
