/** One new file, and the shell line that runs it from the repository's root. Both are a model's words. */
export interface Probe {
  path: string;
  content: string;
  command: string;
}

/** Lines of one file, and what takes their place. Columns count from 1; without them the lines go whole. */
export interface SourceFix {
  file: string;
  line: number;
  endLine: number;
  column?: number;
  /** The first column that stays. */
  endColumn?: number;
  text: string;
}

/** Which code a probe runs on: the change, the code before it, or the change with a fix. */
export type ProbeSide = { kind: 'change' } | { kind: 'before' } | { kind: 'fix'; fix: SourceFix };

export interface ProbeRun {
  /** What the probe wrote to the file named by `$REFUTE_OBSERVED`; null when it wrote nothing. */
  observed: string | null;
  /** The end of what it printed. */
  output: string;
  /** The limit that it hit, such as `time` or `memory`. What it observed then counts for nothing. */
  limit?: string;
}

/** Runs untrusted code on throwaway copies of a repository. */
export interface Sandbox {
  /** What is installed, in a few lines for the model that writes probes. */
  description: string;
  /**
   * Each run has a fresh copy. It rejects with code `input`, in words for the model, when the probe is refused,
   * as one is whose path is not a new file inside the copy.
   */
  run(probe: Probe, side: ProbeSide, options: { signal?: AbortSignal }): Promise<ProbeRun>;
}
