import { CITATION_SCHEMA, readCitation } from '../evidence/citation.js';
import { choiceOf, type JsonObject, textOf } from '../json.js';
import { parseReply, unusable } from '../llm/parse-reply.js';
import { readConfidence } from '../llm/read-confidence.js';
import { BOOLEAN, enumOf, NUMBER, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import { SEVERITIES, type Severity } from '../run/statements.js';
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

export const isObjection = ({ refuted, severity }: Verdict): boolean =>
  refuted && (severity === 'fatal' || severity === 'major');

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

export const VERDICT_FORMAT: ReplyFormat<Verdict> = {
  name: 'verdict',
  // Not `reasoning`: some models refuse a schema that seems to ask for their chain of thought.
  schema: objectOf({
    explanation: STRING,
    abstain: BOOLEAN,
    severity: enumOf(SEVERITIES),
    refuted: BOOLEAN,
    confidence: NUMBER,
    killShot: STRING,
    citation: CITATION_SCHEMA,
  }),
  read: readVerdict,
};

/** The verdict in a model's reply. Throws a `RefuteError` when there is not exactly one. */
export const parseVerdict = (text: string): Verdict => parseReply(text, VERDICT_FORMAT);
