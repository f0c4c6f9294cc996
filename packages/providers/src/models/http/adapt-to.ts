import { type Capabilities, type OptionalPart, withContextFor } from './capabilities.js';
import type { HttpError } from './http-error.js';
import { NAMES_CAP, statedCeiling, TOO_LARGE } from './lower-cap.js';

const SYSTEM_ROLE =
  /\bsystem\W{1,3}(role|message|prompt|instruction)|\broles?\b.{0,80}\bsystem\b|messages\W+0\W+role|developer instruction|roles must alternate/i;

// The first that a refusal names is dropped, so `stream_options` comes before `stream`.
const OPTIONAL_PARTS: Array<[OptionalPart, RegExp]> = [
  ['stream_options', /stream_options|include_usage/],
  ['stream', /\bstream(ing)?\b/i],
  ['cache_key', /prompt_cache_key/],
  ['cache_marks', /cache_control|prompt_cache|\bcontent\b.{0,60}\bstring\b/],
  ['plugins', /\bplugins\b/],
  ['system_role', SYSTEM_ROLE],
];

const FORMAT =
  /response.format|output_config|json.(schema|object|mode)|structured.output|\bformat\b|schema|grammar/i;

/** Capabilities that avoid what was refused, or nothing if the error is of another kind. No step is taken back. */
export function adaptTo(sent: Capabilities, error: HttpError): Capabilities | undefined {
  const { words } = error;
  if (error.isOverflow) return makeRoom(sent, error);
  // Some servers report a field or a role that they do not know as their own failure.
  const misreported =
    [500, 501].includes(error.status) && (/response_format/.test(words) || SYSTEM_ROLE.test(words));
  if (!error.isInvalidRequest && !misreported) return undefined;

  if (NAMES_CAP.test(words) && sent.capNames.length > 0) {
    if (!TOO_LARGE.test(error.message)) return { ...sent, capNames: sent.capNames.slice(1) };
    const cap = statedCeiling(sent.cap, error);
    return cap === undefined ? undefined : { ...sent, cap, ceiling: cap };
  }
  const [part] =
    OPTIONAL_PARTS.find(([name, pattern]) => !sent.dropped.includes(name) && pattern.test(words)) ?? [];
  if (part) return { ...sent, dropped: [...sent.dropped, part] };
  if (FORMAT.test(words) && sent.format !== 'none') {
    return { ...sent, format: sent.format === 'json_schema' ? 'json_object' : 'none' };
  }
  return undefined;
}

function makeRoom(sent: Capabilities, { words, message }: HttpError): Capabilities | undefined {
  const { context } = sent;
  if (context) return context.size < context.largest ? withContextFor(sent, context.size + 1) : undefined;
  // A small context may hold the prompt but not the cap too. Without one, the reply gets what is left.
  const capCounted =
    NAMES_CAP.test(words) || /in the completion/.test(message) || message.includes(String(sent.cap));
  const mayOmitCap = sent.capNames.length > 0 && !sent.capIsRequired;
  return capCounted && mayOmitCap ? { ...sent, capNames: [] } : undefined;
}
