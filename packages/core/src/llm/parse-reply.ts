import { RefuteError } from '../errors.js';
import { isObject, type JsonObject, tryParseJson } from '../json.js';
import { LIMITS } from '../limits.js';
import type { ReplyFormat } from './schema.js';

/** A broken object may cost a scan to the end of the reply, so time stays linear only with a cap. */
const MAX_BROKEN_OBJECTS = 32;
const MAX_OBJECTS = 1000;

export const unusable = (why: string): RefuteError => new RefuteError('reply', why);

/** The index after the brace that closes the object at `start`, or -1. */
function objectEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return -1;
}

/** An escape, a quote, a raw line end or tab, or a comma before a closing bracket. */
const SLIP = /\\.|["\n\r\t]|,(?=\s*[\]}])/gs;

/** Mends the two slips that leave no doubt: a raw line end or tab in a string, and a trailing comma. */
function mended(json: string): string {
  let inString = false;
  return json.replace(SLIP, (mark) => {
    if (mark === '"') inString = !inString;
    if (mark === ',') return inString ? mark : '';
    return inString && /^\s/.test(mark) ? JSON.stringify(mark).slice(1, -1) : mark;
  });
}

/** The JSON objects of a reply, less those drafted while thinking. A tag inside an object's string is text. */
function answerObjects(text: string, keys: string[]): JsonObject[] {
  const landmarks = /<(\/?)think(?:ing)?>|\{\s*"/gi;
  let objects: JsonObject[] = [];
  let thinking = false;
  let cutOff = false;
  let broken = 0;
  let seen = 0;
  for (let match = landmarks.exec(text); match; match = landmarks.exec(text)) {
    if (match[1] !== undefined) {
      thinking = match[1] === '';
      if (!thinking) [objects, cutOff] = [[], false];
      continue;
    }
    const end = objectEnd(text, match.index);
    const json = end < 0 ? '' : text.slice(match.index, end);
    const value = tryParseJson(json) ?? tryParseJson(mended(json));
    if (isObject(value)) {
      objects.push(value);
      landmarks.lastIndex = end;
    } else {
      // If it opens like an answer it may be the real one, and a whole one near it only a quotation.
      cutOff ||= keys.some((key) => text.startsWith(`${key}"`, landmarks.lastIndex));
      broken++;
    }
    if (broken > MAX_BROKEN_OBJECTS || ++seen > MAX_OBJECTS)
      throw unusable('the reply is too tangled to read');
  }
  if (thinking) throw unusable('the reply ended while still thinking');
  if (cutOff) throw unusable('the JSON in the reply is broken or cut off');
  return objects;
}

/** Some models wrap their answer in the schema's name. */
function unwrap(answer: JsonObject, name: string): JsonObject {
  const inner = answer[name];
  return isObject(inner) && Object.keys(answer).length === 1 ? inner : answer;
}

/** Finds the answer in a reply. Throws a `RefuteError` rather than guess. */
export function parseReply<T>(text: string, format: ReplyFormat<T>): T {
  if (text.length > LIMITS.replyBytes) throw unusable('the reply is over the limit of 8 MiB');
  const answers = new Map<string, T>();
  let problem = unusable(text.trim() ? 'the reply holds no JSON object' : 'the reply is empty');
  for (const object of answerObjects(text, Object.keys(format.schema.properties ?? {}))) {
    try {
      const answer = format.read(unwrap(object, format.name));
      answers.set(JSON.stringify(answer), answer);
    } catch (error) {
      if (!(error instanceof RefuteError)) throw error;
      problem = error;
    }
  }
  // One of two may be quoted from a target that wants to be approved.
  if (answers.size > 1) throw unusable('the reply holds more than one answer');
  const [answer] = answers.values();
  if (answer === undefined) throw problem;
  return answer;
}
