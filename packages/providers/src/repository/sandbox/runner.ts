import type { ProbeRun } from '@refute/core';
import type { ProbeLimits } from './limits.js';

/** One run of a probe. */
export interface RunPlan {
  /** Folders that together hold one side's files. They serve many runs, so they are never written to. */
  layers: readonly string[];
  /** A folder with what goes on top of those: the probe, and perhaps a fixed file. */
  additions: string;
  command: string;
  limits: ProbeLimits;
  signal?: AbortSignal;
}

export type Runner = (plan: RunPlan) => Promise<ProbeRun>;
