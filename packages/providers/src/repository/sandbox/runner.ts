import type { ProbeRun } from '@refute/core';
import type { ProbeLimits } from './limits.js';

/** One run of a probe. */
export interface RunPlan {
  /** A folder with one side's files. It serves many runs, so it is never written to. */
  tree: string;
  /** A folder with what goes on top of those: the probe, and perhaps a fixed file. */
  additions: string;
  command: string;
  limits: ProbeLimits;
  signal?: AbortSignal;
}

export type Runner = (plan: RunPlan) => Promise<ProbeRun>;
