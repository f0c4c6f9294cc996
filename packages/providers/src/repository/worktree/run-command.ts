import { type CommandResult, RefuteError } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { runProcess } from '../../system/process/run-process.js';
import { withoutSecrets } from '../../system/secret-variables.js';

const TIMEOUT_MS = 30 * 60_000;
const MAX_STREAM_LENGTH = 3000;
/** Git sets these for its hooks and aliases. They would point a command at the user's own repository. */
const GIT_STATE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|CONFIG_(COUNT|PARAMETERS|(KEY|VALUE)_\d+))$/;

/** The environment of a program that works in the worktree. */
export const worktreeEnv = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_STATE.test(name)));

interface CommandOptions {
  /** The top of the copy. */
  root: string;
  cwd: string;
  env: Environment;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Runs a user's shell line. It runs code that a model wrote, so it gets no key or token. */
export async function runCommand(
  command: string,
  { root, cwd, env, timeoutMs = TIMEOUT_MS, signal }: CommandOptions,
): Promise<CommandResult> {
  // The scratch path differs on every run, which would defeat the cache.
  const tail = (text: string): string => text.replaceAll(`${root}/`, '').trim().slice(-MAX_STREAM_LENGTH);
  try {
    const { code, stdout, stderr } = await runProcess(command, [], {
      cwd,
      env: { ...withoutSecrets(worktreeEnv(env)), PWD: cwd },
      shell: true,
      timeoutMs,
      overflow: 'keep-end',
      signal,
    });
    return { exitCode: code, output: `${tail(stdout.toString())}\n${tail(stderr)}`.trim() };
  } catch (error) {
    if (error instanceof RefuteError && error.code === 'timeout')
      return { exitCode: null, output: error.message };
    throw error;
  }
}
