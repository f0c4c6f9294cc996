import { RefuteError } from '@refute/core';
import { OutputTail } from '../../system/process/output-tail.js';
import { type ProcessOptions, runProcess } from '../../system/process/run-process.js';
import type { RunPlan } from './runner.js';

const KEPT_BYTES = 32 * 1024;

export interface LimitedRun {
  stdout: string;
  stderr: string;
  limit?: string;
}

interface LimitedOptions extends Pick<ProcessOptions, 'cwd' | 'env' | 'shell'> {
  /** Called as standard error comes. `stop` ends the program for having passed a limit. */
  onStderr?: (text: string, pid: number, stop: (limit: string) => void) => void;
}

/** Runs a program within a plan's limits on time and output, and keeps the end of what it printed in any case. */
export async function runLimited(
  command: string,
  args: readonly string[],
  { limits, signal }: RunPlan,
  { onStderr, ...options }: LimitedOptions,
): Promise<LimitedRun> {
  const stopping = new AbortController();
  let limit: string | undefined;
  const stop = (passed: string): void => {
    limit ??= passed;
    stopping.abort();
  };
  const tails = { stdout: new OutputTail(KEPT_BYTES), stderr: new OutputTail(KEPT_BYTES) };
  let printed = 0;
  try {
    await runProcess(command, args, {
      ...options,
      timeoutMs: limits.timeMs,
      signal: signal ? AbortSignal.any([signal, stopping.signal]) : stopping.signal,
      maxOutputBytes: 1,
      overflow: 'keep-end',
      onOutput(stream, chunk, pid) {
        tails[stream].add(chunk);
        printed += chunk.length;
        if (printed > limits.output) stop('output');
        if (stream === 'stderr') onStderr?.(chunk.toString(), pid, stop);
      },
    });
  } catch (error) {
    if (error instanceof RefuteError && error.code === 'timeout') limit ??= 'time';
    if (!limit || signal?.aborted) throw error;
  }
  return { stdout: tails.stdout.bytes().toString(), stderr: tails.stderr.bytes().toString(), limit };
}
