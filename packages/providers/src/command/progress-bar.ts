import { oneLine } from '@refute/core';
import type { SingleBar } from 'cli-progress';
import type { SetupProgress } from '../models/common/provider.js';

/** Work that ends sooner than this shows no bar, and never loads the library. */
const QUIET_MS = 1000;
const LOG_INTERVAL_MS = 15_000;
const MEGABYTE = 1_000_000;

export interface ProgressBar {
  update(done: number): void;
  stop(): void;
}

/** A bar with the time left, on standard error. In a log it is a line now and then. */
export function openProgressBar({
  label,
  total,
  unit = '',
}: {
  label: string;
  total: number;
  unit?: string;
}): ProgressBar {
  let bar: SingleBar | undefined;
  let done = 0;
  let stopped = false;
  const timer = setTimeout(async () => {
    const { default: progress } = await import('cli-progress');
    if (stopped || process.env.TERM === 'dumb') return;
    const left = (seconds: number): string =>
      seconds < 90 ? `${seconds}s` : `${Math.round(seconds / 60)} min`;
    bar = new progress.SingleBar({
      format: (options, { progress: share, value, eta }) => {
        const estimate =
          value > 0 && value < total && Number.isFinite(eta) ? `, about ${left(eta)} left` : '';
        return `${oneLine(label)} [${progress.Format.BarFormat(share, options)}] ${value}/${total}${unit}${estimate}`;
      },
      barsize: 20,
      etaBuffer: 200,
      linewrap: true,
      clearOnComplete: true,
      noTTYOutput: true,
      notTTYSchedule: LOG_INTERVAL_MS,
    });
    bar.start(total, done);
  }, QUIET_MS).unref();

  return {
    update(value) {
      if (value !== done) bar?.update(value);
      done = value;
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
      bar?.stop();
    },
  };
}

/** An `onProgress` for `connectModels`, which draws a bar for each download. */
export function setupProgressBars(): (progress: SetupProgress) => void {
  const bars = new Map<string, ProgressBar | undefined>();
  return ({ label, doneBytes, totalBytes, finished }) => {
    if (totalBytes && !bars.get(label)) {
      bars.set(label, openProgressBar({ label, total: Math.ceil(totalBytes / MEGABYTE), unit: ' MB' }));
    } else if (!bars.has(label)) {
      process.stderr.write(`${oneLine(label)}…\n`);
      bars.set(label, undefined);
    }
    bars.get(label)?.update(Math.ceil(doneBytes / MEGABYTE));
    if (finished) bars.get(label)?.stop();
  };
}
