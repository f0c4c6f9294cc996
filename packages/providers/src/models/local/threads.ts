import { cpus } from 'node:os';

const WINDOW_MS = 250;

/** Milliseconds of all cores' time that this process used or that nobody did. */
function usableMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000 + cpus().reduce((sum, { times }) => sum + times.idle, 0);
}

/**
 * Returns a function that says how many threads to use now, up to `most`. llama.cpp's threads spin while they
 * wait for each other, so one thread more than there are free cores makes it many times slower.
 */
export function freeCoreGauge(most: number): () => number {
  let since = { at: performance.now(), usable: usableMs() };
  let threads = most;
  return () => {
    const at = performance.now();
    if (at - since.at >= WINDOW_MS) {
      const usable = usableMs();
      const freeCores = (usable - since.usable) / (at - since.at);
      // A core that is three quarters free counts.
      threads = Math.max(1, Math.min(most, Math.floor(freeCores + 0.25)));
      since = { at, usable };
    }
    return threads;
  };
}
