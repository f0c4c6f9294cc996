import type { HttpError } from './http-error.js';

/** No whole reply fits in less. */
const SMALLEST_CAP = 256;

export const NAMES_CAP = /max_(completion_|output_|new_)?tokens|maxOutputTokens/i;
export const TOO_LARGE = /too (large|big|high)|at most|less than|fewer|maximum|exceed|range|between|[<>]/i;
const DESCRIBES_CAP = /max(imum)? (completion |output )?tokens|output tokens per min/i;

/** The ways in which servers say that prompt and cap together pass a limit. */
const SUMS = [
  // "on tokens per minute (TPM): Limit 8000, Requested 8592"
  /Limit:? (?<limit>\d+),.{0,40}?Requested:? ~?(?<requested>\d+)/i,
  // "maximum context length is 4096 tokens. However, you requested 8202"
  /context length is (?<limit>\d+).{0,40}?requested (about )?(?<requested>\d+)/i,
  // "exceed context limit: 197000 + 8192 > 200000"
  /\b(?<prompt>\d+) \+ (?<reply>\d+) > (?<limit>\d+)/,
];

/** By how many tokens a request alone passed a limit, and how many it asked for, where the server says. */
export function excessIn({ message }: HttpError): { excess: number; requested: number } | undefined {
  const plain = message.replace(/(?<=\d),(?=\d{3}\b)/g, '');
  const figures = SUMS.map((pattern) => pattern.exec(plain)?.groups).find(Boolean);
  if (!figures) return undefined;
  const requested = Number(figures.requested ?? Number(figures.prompt) + Number(figures.reply));
  const excess = requested - Number(figures.limit);
  return excess > 0 ? { excess, requested } : undefined;
}

/**
 * A cap under which this one call may go through, where the server held it against a rate, a balance or a context.
 * It is half at most, which leaves room for longer prompts and for other calls.
 */
export function capThatFits(refused: number, error: HttpError): number | undefined {
  const room = roomLeft(refused, error);
  return room === undefined
    ? undefined
    : usable(Math.min(room, Math.max(halve(refused), SMALLEST_CAP)), refused);
}

function roomLeft(refused: number, error: HttpError): number | undefined {
  const sum = excessIn(error);
  // A sum below the cap does not include it.
  if (sum) return sum.requested >= refused ? refused - sum.excess : undefined;
  const affordable = /can only afford (\d+)/.exec(error.message);
  if (affordable) return Number(affordable[1]);

  const objects =
    (NAMES_CAP.test(error.words) || DESCRIBES_CAP.test(error.words)) && TOO_LARGE.test(error.message);
  if (!objects || error.isInvalidRequest) return undefined;
  // A refusal that passes with time is waited for, unless it states a limit below the cap.
  const passes = error.status === 429 || error.retryAfterMs !== undefined;
  return limitIn(error, refused) ?? (passes ? undefined : halve(refused));
}

/** The model's own limit, for a cap that was refused as too large: the one stated, or else half. */
export function statedCeiling(refused: number, error: HttpError): number | undefined {
  return usable(limitIn(error, refused) ?? halve(refused), refused);
}

const halve = (cap: number): number => Math.floor(cap / 2);

function usable(cap: number, refused: number): number | undefined {
  return cap >= SMALLEST_CAP && cap < refused ? cap : undefined;
}

/** "max_tokens is too large: 8192. This model supports at most 4096 completion tokens" gives 4096. */
function limitIn({ message, status }: HttpError, refused: number): number | undefined {
  const written = message.match(/(?<![\w.-])\d[\d,]*/g) ?? [];
  const figures = written.map((digits) => Number(digits.replaceAll(',', '')));
  const limits = figures.filter((figure) => figure !== status && usable(figure, refused));
  return limits.length > 0 ? Math.max(...limits) : undefined;
}
