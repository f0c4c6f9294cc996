import { type ErrorCode, type NameSetting, RefuteError } from '@refute/core';
import { OverloadError } from '../common/overload-error.js';
import { type Endpoint, quoteServer } from './endpoint.js';
import { type HttpError, WRONG_PATH } from './http-error.js';
import { excessIn } from './lower-cap.js';

const SPENT =
  /insufficient_quota|credit_balance_exhausted|billing_error|credit balance is too low|(spend(ing)?|usage|key)[ _]limit[ _](exceeded|reached)|(reached|exceeded).{0,40}\b(spend(ing)?|usage) (limit|cap)/i;
const DAILY_QUOTA = /per[ _-]?day|daily.{0,20}(quota|limit)|\blimit: 0\b/i;
const TOKEN_RATE = /rate.limit|tokens per min/i;
const NO_WORKSPACE = /workspace[-_ ]id|(scoped|tied) to a workspace/i;
const BLOCKED_REGION = /\bregions?\b|country|territory|location is not supported/i;
const BAD_KEY = /valid API key|API key (not valid|expired)|API_KEY_INVALID|invalid_api_key/i;
const FILTERED = /moderation|guardrail|flagged|content_(filter|policy)/i;
const NO_MODEL = /model_not_found|not a valid model|(invalid|unknown) model|model not exist|access to model/i;
const OVERLOADED = /overload|high demand|(at|over) capacity/i;

interface Explanation {
  code: ErrorCode;
  cause: string;
  /** It gets `setting` as the user writes it. */
  cure: string | ((setting: string, name: NameSetting) => string);
  setting?: string;
  /** Whether the failure may pass with time. */
  passes?: boolean;
}

/** The call that failed. */
export interface FailedCall {
  endpoint: Endpoint;
  model: string;
  /** Whether the address lacks the `/v1` that most servers of its kind have. */
  lacksVersion: boolean;
}

export const contextCure = (setting: string): string =>
  `Lower ${setting}, or use a model with a larger context.`;

/** The error to show: what kind it is, the server's words, and the cure. */
export function explainHttpError(error: HttpError, call: FailedCall): RefuteError {
  const { code, cause, cure, setting, passes } =
    ofAccount(error, call) ?? ofAccess(error, call) ?? ofRequest(error, call);
  const quoted = quoteServer(error.message, call.endpoint).replace(/\.$/, '');
  const said = `(HTTP ${error.sentStatus}${quoted && `: ${quoted}`})`;
  const word = (name: NameSetting): string =>
    `${cause} ${said}. ${typeof cure === 'string' ? cure : cure(name(setting ?? ''), name)}`;
  const retryable = Boolean(passes) && (error.shouldRetry ?? true);
  const isOverload = retryable && (error.status === 529 || OVERLOADED.test(error.words));
  const Kind = isOverload ? OverloadError : RefuteError;
  return new Kind(code, word, { setting, retryable, ...(passes && { retryAfterMs: error.retryAfterMs }) });
}

/** Credit, quotas and rates. */
function ofAccount(error: HttpError, { endpoint: { label } }: FailedCall): Explanation | undefined {
  const { status, words } = error;
  // OpenRouter answers 402 too when parallel calls have reserved the balance, and that passes.
  const reserved = status === 402 && /in_flight_budget/.test(words);
  if (SPENT.test(words) || (status === 402 && !reserved)) {
    const cause = `The credit or spending limit at ${label} is used up`;
    return { code: 'credit', cause, cure: 'Add credit or raise the limit, and run again.' };
  }
  const limited = status === 429 || reserved || (status === 413 && TOKEN_RATE.test(words));
  if ((limited || status === 403) && DAILY_QUOTA.test(words)) {
    const cause = `The daily quota at ${label} is used up, or the plan has none for this model`;
    return { code: 'credit', cause, cure: 'Wait for it to reset, raise the plan, or use another model.' };
  }
  if (!limited) return undefined;
  if (status === 413 || excessIn(error) || /request too large/i.test(words)) {
    return {
      code: 'rate-limit',
      cause: `This one request is more than the rate limit at ${label} allows`,
      setting: 'maxDiffBytes',
      cure: (setting) => `Lower ${setting}, raise the plan's limit, or use another model.`,
    };
  }
  return {
    code: 'rate-limit',
    cause: `${label} is rate-limiting calls`,
    setting: 'concurrency',
    cure: (setting) => `Lower ${setting}, or try later.`,
    passes: true,
  };
}

/** The address, the key, and what the key may use. */
function ofAccess(
  { status, words }: HttpError,
  { endpoint, model, lacksVersion }: FailedCall,
): Explanation | undefined {
  const { label, keySetting, urlSetting } = endpoint;
  if (status >= 500) return undefined;
  if (status < 400) {
    const cure = (setting: string): string =>
      `Set ${setting} to the final address: a key never follows a redirect.`;
    return { code: 'provider', cause: `${label} redirected the call`, setting: urlSetting, cure };
  }
  if (status === 407)
    return { code: 'network', cause: 'The proxy wants a login', cure: 'Put it in the proxy’s address.' };
  if (NO_WORKSPACE.test(words)) {
    const cure = (setting: string): string => `Set ${setting} to the id of the key's workspace.`;
    return { code: 'auth', cause: `${label} wants a workspace`, setting: 'ANTHROPIC_WORKSPACE_ID', cure };
  }
  const rejectedKey: Explanation = {
    code: 'auth',
    cause: endpoint.key ? `${label} rejected the API key` : `${label} wants an API key`,
    setting: keySetting,
    cure: (setting) => `Set ${setting} to a valid key.`,
  };
  if (status === 401) return rejectedKey;
  if (FILTERED.test(words)) {
    return {
      code: 'provider',
      cause: `A content filter at ${label} blocked the prompt`,
      cure: 'Try another model.',
    };
  }
  if (status === 451 || BLOCKED_REGION.test(words)) {
    const cure = (setting: string): string => `Name another with ${setting}.`;
    return {
      code: 'model',
      cause: `${label} does not serve ${model} in this region`,
      setting: 'model',
      cure,
    };
  }
  const notFound = status === 404 || status === 405;
  if (notFound && lacksVersion && (WRONG_PATH.test(words) || !/model/i.test(words))) {
    return {
      code: 'provider',
      cause: `${label} has no chat API at this address`,
      setting: urlSetting,
      cure: addVersion,
    };
  }
  if (status === 404 || NO_MODEL.test(words)) {
    const cure = (setting: string, name: NameSetting): string =>
      endpoint.missingModelCure?.(model) ??
      `Name a current model with ${setting}, or check ${name(urlSetting)}.`;
    return { code: 'model', cause: `${label} does not serve the model ${model}`, setting: 'model', cure };
  }
  return status === 403 || BAD_KEY.test(words) ? rejectedKey : undefined;
}

function ofRequest(error: HttpError, { endpoint, model, lacksVersion }: FailedCall): Explanation {
  const { status } = error;
  const { label, urlSetting } = endpoint;
  if (status === 413 || error.isOverflow) {
    const cause = `The prompt does not fit the context of ${model}`;
    return { code: 'context', cause, setting: 'maxDiffBytes', cure: contextCure };
  }
  const passes = status >= 500 || status === 408 || status === 409 || error.shouldRetry;
  if (!passes)
    return {
      code: 'provider',
      cause: `${label} refused the request for ${model}`,
      cure: 'Try another model.',
    };
  const failure = { code: 'provider', cause: `${label} failed on ${model}`, passes } as const;
  // A server's web page answers any path with a 200.
  if (lacksVersion && error.sentStatus === 200) return { ...failure, setting: urlSetting, cure: addVersion };
  return { ...failure, cure: 'Try later, or use another model.' };
}

function addVersion(setting: string): string {
  return `The address probably lacks /v1: add it to the end of ${setting}.`;
}
