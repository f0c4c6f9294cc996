import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { count, LIMITS, RefuteError } from '@refute/core';
import type { Environment } from '../environment.js';
import { LONGEST_TIMER_MS } from '../timers.js';
import { endProcessTree } from './end-process-tree.js';
import { OutputTail } from './output-tail.js';

export interface ProcessOptions {
  cwd: string;
  /** The child's whole environment. */
  env: Environment;
  /** Written to standard input, which is then closed. */
  input?: string | Uint8Array;
  /** Runs `command` as a shell line. Only for a line that the user typed. */
  shell?: boolean;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** The most standard output to hold; by default, the limit on a reply. */
  maxOutputBytes?: number;
  /** Past that limit: end the program and reject (the default), or keep the end of its output. */
  overflow?: 'reject' | 'keep-end';
  /** Sees the output as it comes, with the id of the process. */
  onOutput?: (stream: 'stdout' | 'stderr', chunk: Buffer, pid: number) => void;
}

export interface ProcessResult {
  /** Null when a signal ended the program. */
  code: number | null;
  stdout: Buffer;
  /** The end of standard error. */
  stderr: string;
}

const STDERR_BYTES = 64 * 1024;
/** How long the pipes may outlive the program: a daemon that it started can hold them for ever. */
const DRAIN_MS = 2000;

/**
 * Runs a program to its end, whatever its exit code. Rejects with code `input` when it cannot be started,
 * or with `timeout`, `aborted` or, for too much output, `reply`. Its children never outlive the call.
 */
export async function runProcess(
  command: string,
  args: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const [{ default: spawn }, { onExit }] = await Promise.all([import('cross-spawn'), import('signal-exit')]);
  const { cwd, env, shell, signal, timeoutMs, maxOutputBytes = LIMITS.replyBytes } = options;
  const aborted = (): RefuteError => new RefuteError('aborted', `${command} was stopped.`);
  if (signal?.aborted) throw aborted();

  // A process group of its own lets one signal reach its children too.
  const detached = process.platform !== 'win32';
  const child = spawn(command, args, { cwd, env, shell, detached, windowsHide: true });
  const endTree = (): void => endProcessTree(child);
  let failure: RefuteError | undefined;
  const fail = (error: RefuteError): void => {
    failure ??= error;
    endTree();
    closePipes(child);
  };

  const stdout = new OutputTail(maxOutputBytes);
  const stderr = new OutputTail(STDERR_BYTES);
  child.stderr?.on('data', (chunk: Buffer) => stderr.add(chunk));
  child.stdout?.on('data', (chunk: Buffer) => {
    stdout.add(chunk);
    if (stdout.overflowed && options.overflow !== 'keep-end') {
      fail(new RefuteError('reply', `${command} wrote more than ${count(maxOutputBytes, 'byte')}.`));
    }
  });
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.on('data', (chunk: Buffer) => options.onOutput?.(stream, chunk, child.pid ?? 0));
  }
  // A program that fails early closes the pipe; its exit code tells the story.
  child.stdin?.on('error', () => {}).end(options.input);

  const onAbort = (): void => fail(aborted());
  signal?.addEventListener('abort', onAbort);
  const forgetExit = onExit(endTree);
  let timer: NodeJS.Timeout | undefined;
  if (timeoutMs !== undefined) {
    const message = `${command} did not finish in ${timeoutMs / 1000} s.`;
    const onTimeout = (): void => fail(new RefuteError('timeout', message, { retryable: true }));
    timer = setTimeout(onTimeout, Math.min(timeoutMs, LONGEST_TIMER_MS));
  }
  child.once('exit', () => {
    endTree();
    clearTimeout(timer);
    timer = setTimeout(() => setImmediate(closePipes, child), DRAIN_MS);
  });

  try {
    const code = await new Promise<number | null>((resolve, reject) => {
      child.once('close', resolve).on('error', (error) => reject(startFailure(command, cwd, error)));
    });
    if (failure) throw failure;
    return { code, stdout: stdout.bytes(), stderr: stderr.bytes().toString() };
  } finally {
    clearTimeout(timer);
    forgetExit();
    signal?.removeEventListener('abort', onAbort);
  }
}

function closePipes(child: ChildProcess): void {
  for (const pipe of child.stdio) pipe?.destroy();
}

function startFailure(command: string, cwd: string, cause: NodeJS.ErrnoException): RefuteError {
  // The system gives ENOENT for a missing folder as for a missing program.
  if (!existsSync(cwd)) return new RefuteError('input', `The folder ${cwd} does not exist.`, { cause });
  const message =
    cause.code === 'ENOENT'
      ? `${command} is not installed, or not on PATH.`
      : `${command} could not be started (${cause.code ?? cause.message}).`;
  return new RefuteError('input', message, { cause });
}
