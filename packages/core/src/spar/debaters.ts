import { CITATION_SCHEMA, CITATION_SHAPE, readCitation } from '../evidence/citation.js';
import { LOOKUPS_SCHEMA, readLookups } from '../evidence/lookups.js';
import { LEADS_RULE, LEADS_SCHEMA, type Lead, readLeads } from '../evidence/rulings.js';
import { choiceOf, isObject, type JsonObject, textOf } from '../json.js';
import type { JsonSchema } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import { enumOf, nullable, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import type { Lookup } from '../run/statements.js';
import type { Citation } from '../targets/citation.js';
import { CONFIDENCE_LABELS } from '../targets/findings/finding.js';
import type { SparFinding } from './spar-report.js';

const STANCES = ['concede', 'defend'] as const;
const VERDICTS = ['UPHELD', 'REFUTED', 'MODIFIED'] as const;

/** What every debater's reply holds. */
export interface Argument {
  lookups: Lookup[];
  explanation: string;
  citation: Citation | null;
  leads: Lead[];
}

export interface Synthesis extends Argument {
  verdict: (typeof VERDICTS)[number] | undefined;
  revised: Partial<Pick<SparFinding, 'title' | 'description' | 'confidence'>> | undefined;
  next: string;
}

export interface Debater<T> {
  brief: string;
  shape: string;
  format: ReplyFormat<T>;
}

/** `own` holds the fields that are particular to a role. A reply without look-ups must have the `required` one. */
function debater<T extends object>(
  name: string,
  brief: string,
  own: {
    shape: string;
    fields: Record<string, JsonSchema>;
    read(answer: JsonObject): T;
    required?: keyof T & string;
  },
): Debater<Argument & T> {
  const fields = {
    lookups: LOOKUPS_SCHEMA,
    explanation: STRING,
    ...own.fields,
    citation: CITATION_SCHEMA,
    leads: LEADS_SCHEMA,
  };
  const read = (answer: JsonObject): Argument & T => {
    const reply = {
      lookups: readLookups(answer.lookups),
      explanation: textOf(answer.explanation) || textOf(answer.reasoning),
      citation: readCitation(answer.citation),
      leads: readLeads(answer.leads),
      ...own.read(answer),
    };
    const required = own.required ?? 'explanation';
    if (!reply[required] && reply.lookups.length === 0)
      throw unusable(`"${required}" is missing or not valid`);
    return reply;
  };
  return {
    brief,
    shape: `{"lookups": [], "explanation": brief, ${own.shape}"citation": ${CITATION_SHAPE}, "leads": []}\n${LEADS_RULE}`,
    format: { name, schema: objectOf(fields), read },
  };
}

export const ANTITHESIS = debater(
  'antithesis',
  'You are the antithesis in a debate about a review finding. Read the source for yourself, and make the strongest honest case that the finding is false or overstated: a guard, a contract, a caller or a framework behaviour that removes the risk, or a misreading of the code. Cite it. If you find nothing, say so: an invented challenge helps nobody.',
  { shape: '', fields: {}, read: () => ({}) },
);

export const THESIS = debater(
  'thesis',
  'You are the thesis in a debate about a review finding, which has been challenged. Check the challenge against the source before you answer. Defend the finding with evidence if it holds. Concede only if you can name the fact that defeats it, and give that reason: agreeing in order to be agreeable is a failure.',
  {
    shape: '"stance": "concede"|"defend", ',
    fields: { stance: enumOf(STANCES) },
    read: (answer) => ({ stance: choiceOf(answer.stance, STANCES) }),
  },
);

function readRevision(value: unknown): Synthesis['revised'] {
  const revised = isObject(value) ? value : { title: value };
  const [title, description] = [textOf(revised.title), textOf(revised.description)];
  const confidence = choiceOf(revised.confidence, CONFIDENCE_LABELS);
  if (!title && !description && !confidence) return undefined;
  return { ...(title && { title }), ...(description && { description }), ...(confidence && { confidence }) };
}

/** `candidates` are the ids from which it picks the next target. */
export function synthesisFor(candidates: readonly string[]): Debater<Synthesis> {
  return debater(
    'synthesis',
    'You are the synthesis in a debate about a review finding. Decide by the source, not by who sounds surer: a concession proves nothing. UPHELD: it stands as written. REFUTED: it is false; cite the code that shows it. MODIFIED: a real problem remains, but its claim or its confidence must change; give the revised finding. Rewording is no reason to modify. Then name the finding that most needs another challenge.',
    {
      shape:
        '"verdict": "UPHELD"|"REFUTED"|"MODIFIED", "revised": {"title", "description", "confidence": "VERIFIED"|"HUNCH"|"QUESTION"} or null, "next": an id, ',
      fields: {
        verdict: enumOf(VERDICTS),
        revised: nullable(
          objectOf({ title: STRING, description: STRING, confidence: enumOf(CONFIDENCE_LABELS) }),
        ),
        next: enumOf(candidates),
      },
      read: (answer) => ({
        verdict: choiceOf(answer.verdict, VERDICTS),
        revised: readRevision(answer.revised),
        next: textOf(answer.next),
      }),
      required: 'verdict',
    },
  );
}
