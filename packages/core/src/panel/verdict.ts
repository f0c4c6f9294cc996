import { CITATION_SCHEMA, readCitation } from '../evidence/citation.js';
import { LOOKUPS_SCHEMA, readLookups } from '../evidence/lookups.js';
import { choiceOf, type JsonObject, textOf } from '../json.js';
import { parseReply, unusable } from '../llm/parse-reply.js';
import { readConfidence } from '../llm/read-confidence.js';
import { BOOLEAN, enumOf, NUMBER, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import { type Lookup, SEVERITIES, type Severity } from '../run/statements.js';
import type { Citation } from '../targets/citation.js';

/** What one refuter answered. Its citation is unchecked. */
export interface Verdict {
  explanation: string;
  abstain: boolean;
  severity: Severity;
  refuted: boolean;
  confidence: number;
  killShot: string;
  citation: Citation | null;
}

/** A reply that asks for look-ups is no vote yet. */
export type VerdictReply = Verdict & { lookups: Lookup[] };

export const NO_VERDICT: Verdict = {
  explanation: '',
  abstain: true,
  severity: 'none',
  refuted: false,
  confidence: 0,
  killShot: '',
  citation: null,
};

const isSerious = (severity: Severity): boolean => severity === 'fatal' || severity === 'major';

export const isObjection = ({ refuted, severity }: Verdict): boolean => refuted && isSerious(severity);

/** A minor flaw may be called refuted or not: it holds either way. */
export function requireConsistent({ refuted, severity }: Verdict): void {
  if (refuted ? severity === 'none' : isSerious(severity))
    throw unusable(`"refuted": ${refuted} contradicts "severity": "${severity}"`);
}

function readBoolean(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value;
  const word = choiceOf(value, ['true', 'false']);
  return word && word === 'true';
}

function readVerdict(answer: JsonObject): Verdict {
  const refuted = readBoolean(answer.refuted);
  if (refuted === undefined) throw unusable('"refuted" must be true or false');
  const severity = choiceOf(answer.severity ?? (refuted ? '' : 'none'), SEVERITIES);
  if (!severity) throw unusable(`"severity" must be one of ${SEVERITIES.join(', ')}`);
  const confidence = readConfidence(answer.confidence);
  if (confidence === undefined) throw unusable('"confidence" must be a number from 0 to 1');
  return {
    explanation: textOf(answer.explanation) || textOf(answer.reasoning),
    abstain: readBoolean(answer.abstain) ?? false,
    severity,
    refuted,
    confidence,
    killShot: textOf(answer.killShot ?? answer.kill_shot),
    citation: readCitation(answer.citation),
  };
}

function readReply(answer: JsonObject): VerdictReply {
  const lookups = readLookups(answer.lookups);
  try {
    return { lookups, ...readVerdict(answer) };
  } catch (error) {
    if (lookups.length === 0) throw error;
    return { lookups, ...NO_VERDICT, explanation: textOf(answer.explanation) };
  }
}

const FIELDS = {
  // Not `reasoning`: some models refuse a schema that seems to ask for their chain of thought.
  explanation: STRING,
  abstain: BOOLEAN,
  severity: enumOf(SEVERITIES),
  refuted: BOOLEAN,
  confidence: NUMBER,
  killShot: STRING,
  citation: CITATION_SCHEMA,
};

export function verdictFormat(offersLookups: boolean): ReplyFormat<VerdictReply> {
  const schema = objectOf({ ...(offersLookups && { lookups: LOOKUPS_SCHEMA }), ...FIELDS });
  return { name: 'verdict', schema, read: readReply };
}

/** The verdict in a model's reply. Throws a `RefuteError` when there is not exactly one. */
export const parseVerdict = (text: string): Verdict =>
  parseReply(text, { ...verdictFormat(false), read: readVerdict });
