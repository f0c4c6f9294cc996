import type { ReplyUsage } from './usage.js';

export type ErrorCode =
  /** A wrong option, or input that cannot be read. */
  | 'input'
  /** A missing or rejected key, or a runtime that is logged out. Stops the run. */
  | 'auth'
  /** The account's credit or spending limit is used up. Stops the run. */
  | 'credit'
  /** The call would pass the token budget, so it was not made. */
  | 'budget'
  /** The call was written to a batch file, and its reply is not in yet. */
  | 'pending'
  | 'aborted'
  | 'rate-limit'
  | 'timeout'
  | 'network'
  /** The provider failed, or refused the request. */
  | 'provider'
  /** The model is unknown, retired or cannot be loaded. */
  | 'model'
  /** The prompt does not fit the model's context. */
  | 'context'
  /** The model answered with nothing usable: prose, a refusal, or a reply that was cut off. */
  | 'reply';

/** Spells a setting, with a value if one is given, as a frontend's users write it. */
export type NameSetting = (setting: string, value?: string) => string;

/** `maxParts` is `--max-parts`, and a variable such as `OPENAI_API_KEY` stays as it is. The default wording. */
export const nameAsFlag: NameSetting = (setting, value) => {
  if (!/^[a-z]/.test(setting)) return setting;
  return `--${setting.replace(/[A-Z]/g, '-$&').toLowerCase()}${value === undefined ? '' : ` ${value}`}`;
};

export interface RefuteErrorOptions {
  /** The setting at fault, or the one that would mend it, such as `maxParts`. */
  setting?: string;
  /** Whether the same call may succeed later. */
  retryable?: boolean;
  /** How long the provider asked us to wait. */
  retryAfterMs?: number;
  /** What the call cost all the same, as a reply that was cut off does. */
  usage?: ReplyUsage;
  cause?: unknown;
}

/** Every expected failure. The message names the cause and the cure; code branches on `code`. */
export class RefuteError extends Error {
  override readonly name = 'RefuteError';
  readonly code: ErrorCode;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly usage: ReplyUsage | undefined;
  readonly setting: string | undefined;
  readonly #word: ((name: NameSetting) => string) | undefined;

  constructor(code: ErrorCode, message: string, options?: RefuteErrorOptions);
  /** For a message that names settings, which each frontend spells in its own way. */
  constructor(code: ErrorCode, word: (name: NameSetting) => string, options?: RefuteErrorOptions);
  constructor(
    code: ErrorCode,
    message: string | ((name: NameSetting) => string),
    options: RefuteErrorOptions = {},
  ) {
    super(typeof message === 'string' ? message : message(nameAsFlag), { cause: options.cause });
    this.#word = typeof message === 'string' ? undefined : message;
    this.setting = options.setting;
    this.code = code;
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
    this.usage = options.usage;
  }

  /** The message, with the settings in it spelled by `name`. */
  messageFor(name: NameSetting): string {
    return this.#word?.(name) ?? this.message;
  }
}

/** A user's own client may throw anything; it counts as a failure of the provider. */
export function toRefuteError(thrown: unknown): RefuteError {
  if (thrown instanceof RefuteError) return thrown;
  return new RefuteError('provider', thrown instanceof Error ? thrown.message : String(thrown), {
    cause: thrown,
  });
}
