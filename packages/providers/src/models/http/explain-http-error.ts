import { type ErrorCode, type NameSetting, RefuteError } from '@refute/core';
import { type Endpoint, quoteServer } from './endpoint.js';
import type { HttpError } from './http-error.js';

const SPENT =
  /insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded|billing_error|credit balance is too low/i;
const BAD_KEY = /valid API key|API key (not valid|expired)|API_KEY_INVALID|invalid_api_key/i;
const FILTERED = /moderation|guardrail|flagged|content_(filter|policy)/i;
const NO_MODEL = /model_not_found|not a valid model|(invalid|unknown) model|model not exist|access to model/i;
export const OVERFLOW =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|input token count|maximum model length/i;

export const contextCure = (name: NameSetting): string =>
  `Lower ${name('maxDiffBytes')}, or use a model with a larger context.`;

type Cure = string | { setting: string; word(name: NameSetting): string };

/** The error to show for an HTTP error: what kind it is, the server's words, and the cure. */
export function explainHttpError(error: HttpError, endpoint: Endpoint, model: string): RefuteError {
  const { status, retryAfterMs } = error;
  const { label, keySetting, urlSetting } = endpoint;
  const words = `${error.message} ${error.tags}`;
  const quoted = quoteServer(error.message, endpoint).replace(/\.$/, '');
  const said = `(HTTP ${status}${quoted && `: ${quoted}`})`;
  const final = (code: ErrorCode, cause: string, cure: Cure, retryable: boolean = false): RefuteError => {
    const { word, setting } = typeof cure === 'string' ? { word: () => cure, setting: undefined } : cure;
    return new RefuteError(code, (name) => `${cause} ${said}. ${word(name)}`, {
      setting,
      retryable,
      retryAfterMs,
    });
  };
  const passing = (code: ErrorCode, cause: string, cure: Cure): RefuteError =>
    final(code, cause, cure, error.shouldRetry ?? true);

  if (status < 400) {
    const cure: Cure = {
      setting: urlSetting,
      word: (name) => `Set ${name(urlSetting)} to the final address: a key never follows a redirect.`,
    };
    return final('provider', `${label} redirected the call`, cure);
  }
  // OpenRouter answers 402 too when parallel calls have reserved the balance, and that passes.
  const reserved = status === 402 && /in_flight_budget/.test(words);
  if (SPENT.test(words) || (status === 402 && !reserved)) {
    return final(
      'credit',
      `The credit or spending limit at ${label} is used up`,
      'Add credit, and run again.',
    );
  }
  if (status === 429 || reserved) {
    return passing('rate-limit', `${label} is rate-limiting calls`, {
      setting: 'concurrency',
      word: (name) => `Lower ${name('concurrency')}, or try later.`,
    });
  }
  if (status === 407) return final('network', 'The proxy wants a login', 'Put it in the proxy’s address.');
  if (status < 500 && status !== 401 && FILTERED.test(words)) {
    return final('provider', `A content filter at ${label} blocked the prompt`, 'Try another model.');
  }
  if (status === 404 || (status < 500 && status !== 401 && NO_MODEL.test(words))) {
    const cure: Cure = {
      setting: 'model',
      word: (name) => `Name a current model with ${name('model')}, or check ${name(urlSetting)}.`,
    };
    return final('model', `${label} does not serve the model ${model}`, cure);
  }
  if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(words))) {
    const cause = endpoint.key ? `${label} rejected the API key` : `${label} wants an API key`;
    return final('auth', cause, {
      setting: keySetting,
      word: (name) => `Set ${name(keySetting)} to a valid key.`,
    });
  }
  if (status === 413 || OVERFLOW.test(words)) {
    return final('context', `The prompt does not fit the context of ${model}`, {
      setting: 'maxDiffBytes',
      word: contextCure,
    });
  }
  if (status >= 500 || status === 408 || status === 409 || error.shouldRetry) {
    return passing('provider', `${label} failed on ${model}`, 'Try later, or use another model.');
  }
  return final('provider', `${label} refused the request for ${model}`, 'Try another model.');
}
