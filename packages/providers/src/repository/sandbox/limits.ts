import { totalmem } from 'node:os';

/** What one run of a probe may use. Sizes are in bytes. */
export interface ProbeLimits {
  timeMs: number;
  memory: number;
  processes: number;
  /** What it writes is kept in memory. */
  disk: number;
  output: number;
}

const GIB = 2 ** 30;
export const MAX_OBSERVED_BYTES: number = 16 * 1024;

export function defaultLimits(): ProbeLimits {
  // A container may have less than its machine.
  const available = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return {
    timeMs: 120_000,
    memory: Math.min(4 * GIB, available / 2),
    processes: 256,
    disk: Math.min(GIB, available / 4),
    output: 4 * 2 ** 20,
  };
}
