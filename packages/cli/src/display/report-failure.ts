import { RefuteError } from '@refute/core';
import { printNotice } from '@refute/providers';
import { EXIT, type ExitCode } from '../exit-codes.js';

/** Says why a command could not run. Only REFUTE_DEBUG shows a stack. */
export function reportFailure(error: unknown): ExitCode {
  if (error instanceof RefuteError) printNotice(error.message);
  else if (process.env.REFUTE_DEBUG && error instanceof Error) printNotice(error.stack ?? error.message);
  else printNotice(`Unexpected failure: ${String(error)}. Set REFUTE_DEBUG=1 to see where.`);
  return error instanceof RefuteError && error.code === 'aborted' ? EXIT.interrupted : EXIT['no-verdict'];
}
