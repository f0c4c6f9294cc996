import { type NameSetting, RefuteError } from '@refute/core';

interface Amendment extends Partial<Pick<RefuteError, 'retryable' | 'usage'>> {
  word?: (name: NameSetting) => string;
}

/** A copy of an error with these changes. A frontend can still word its message. */
export function amendError(error: RefuteError, { word, ...changes }: Amendment): RefuteError {
  const { code, setting, retryable, retryAfterMs, usage, cause } = error;
  const options = { setting, retryable, retryAfterMs, usage, cause, ...changes };
  return new RefuteError(code, word ?? ((name) => error.messageFor(name)), options);
}
