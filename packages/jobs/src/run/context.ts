import { resolve } from 'node:path';
import { type NameSetting, nameAsFlag, RefuteError, type RunEvent } from '@refute/core';
import type { Environment, SetupProgress } from '@refute/providers';
import type { Settings } from '../settings/index.js';

/** All that a job knows of the program that runs it. */
export interface JobContext {
  env: Environment;
  cwd: string;
  /** Stops the job. Once its run has started it still resolves, with what finished. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Something that the user should read once. */
  onNotice?: (message: string) => void;
  /** A download that a model needs before its first call. */
  onProgress?: (progress: SetupProgress) => void;
  /** Whether to stream replies, for `call-text` events. Default false. */
  stream?: boolean;
  /** How messages spell a setting, in errors, notices and reports. Default: as a flag. */
  nameSetting?: NameSetting;
}

export type Job<Input, Result> = (input: Input, settings: Settings, context: JobContext) => Promise<Result>;

/** A path from the settings, as this process can open it. Messages show it, so it stays as typed where it can. */
export function pathFrom({ cwd }: JobContext, path: string): string {
  return path === '-' || resolve(path) === resolve(cwd, path) ? path : resolve(cwd, path);
}

export function notify({ onNotice, nameSetting }: JobContext, word: (name: NameSetting) => string): void {
  onNotice?.(word(nameSetting ?? nameAsFlag));
}

/** The same error, with the settings in its message spelled as the frontend's users write them. */
export function reword(thrown: unknown, { nameSetting }: JobContext): unknown {
  if (nameSetting && thrown instanceof RefuteError) thrown.message = thrown.messageFor(nameSetting);
  return thrown;
}

/** Gives a job what all have in common: its errors are worded for the frontend, and an abort is told as one. */
export function defineJob<Input, Result>(work: Job<Input, Result>): Job<Input, Result> {
  return async (input, settings, context) => {
    try {
      return await work(input, settings, context);
    } catch (cause) {
      if (context.signal?.aborted) throw new RefuteError('aborted', 'Interrupted.', { cause });
      throw reword(cause, context);
    }
  };
}
