import { MAX_LOOKUPS_READ } from '../evidence/allowance.js';
import { CITATION_SCHEMA, readCitation } from '../evidence/citation.js';
import { LOOKUPS_SCHEMA, readLookups } from '../evidence/lookups.js';
import { choiceOf, isObject, textOf } from '../json.js';
import { unusable } from '../llm/parse-reply.js';
import { readConfidence } from '../llm/read-confidence.js';
import { arrayOf, enumOf, NUMBER, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import { FINDING_SEVERITIES, type Lookup } from '../run/statements.js';
import { clip, oneLine } from '../text.js';
import type { UnheardObjection } from './review-report.js';

const MAX_OBJECTIONS = 200;
const MAX_TITLE_LENGTH = 200;
const MAX_TEXT_LENGTH = 2000;

/** As a refuter gives it: its citation is unchecked. */
export interface Objection extends Omit<UnheardObjection, 'refuter'> {
  confidence: number;
}

function readObjection(entry: unknown): Objection {
  if (!isObject(entry)) throw unusable('every objection must be an object');
  const explanation = clip(textOf(entry.explanation), MAX_TEXT_LENGTH);
  const title = oneLine(textOf(entry.title) || explanation, MAX_TITLE_LENGTH);
  if (!title) throw unusable('every objection needs a "title"');
  const severity = choiceOf(entry.severity, FINDING_SEVERITIES);
  if (!severity) throw unusable(`every objection needs a "severity": ${FINDING_SEVERITIES.join(', ')}`);
  return {
    title,
    explanation,
    trigger: clip(textOf(entry.trigger), MAX_TEXT_LENGTH),
    citation: readCitation(entry.citation),
    severity,
    confidence: readConfidence(entry.confidence) ?? 0.5,
  };
}

export const OBJECTIONS_FORMAT: ReplyFormat<{ lookups: Lookup[]; objections: Objection[] }> = {
  name: 'objections',
  schema: objectOf({
    lookups: LOOKUPS_SCHEMA,
    // Some models end a list after one item when each item ends in free text.
    objections: arrayOf(
      objectOf({
        title: STRING,
        explanation: STRING,
        trigger: STRING,
        citation: CITATION_SCHEMA,
        severity: enumOf(FINDING_SEVERITIES),
        confidence: NUMBER,
      }),
    ),
  }),
  read(answer) {
    const lookups = readLookups(answer.lookups, MAX_LOOKUPS_READ);
    const objections = answer.objections ?? (lookups.length > 0 ? [] : undefined);
    if (!Array.isArray(objections)) throw unusable('"objections" must be a list');
    if (objections.length > MAX_OBJECTIONS) throw unusable(`give at most ${MAX_OBJECTIONS} objections`);
    return { lookups, objections: objections.map(readObjection) };
  },
};
