import { RefuteError } from '@refute/core';
import { printNotice } from './notice.js';

/** Says why a command could not run, and gives its exit code. Only REFUTE_DEBUG shows a stack. */
export function reportFailure(error: unknown): 2 | 130 {
  if (error instanceof RefuteError) printNotice(error.message);
  else if (process.env.REFUTE_DEBUG && error instanceof Error) printNotice(error.stack ?? error.message);
  else printNotice(`Unexpected failure: ${String(error)}. Set REFUTE_DEBUG=1 to see where.`);
  return error instanceof RefuteError && error.code === 'aborted' ? 130 : 2;
}
