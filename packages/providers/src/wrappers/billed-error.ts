import { type ErrorCode, RefuteError, type ReplyUsage } from '@refute/core';

/** A failure that cost tokens all the same, such as a reply that was cut off. */
export class BilledError extends RefuteError {
  readonly usage: ReplyUsage | undefined;

  constructor(code: ErrorCode, message: string, usage: ReplyUsage | undefined, retryable: boolean = false) {
    super(code, message, { retryable });
    this.usage = usage;
  }
}

export function billedFor(thrown: unknown): ReplyUsage | undefined {
  return thrown instanceof BilledError ? thrown.usage : undefined;
}
