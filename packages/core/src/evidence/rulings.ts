import { choiceOf, type JsonObject, objectsOf, textOf } from '../json.js';
import type { JsonSchema } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import { arrayOf, enumOf, nullable, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import type { Ruling } from '../run/statements.js';
import { FINDING_SEVERITIES, type FindingSeverity, type Lookup, VERDICTS } from '../run/statements.js';
import type { Citation } from '../targets/citation.js';
import { CITATION_SCHEMA, readCitation } from './citation.js';
import { LOOKUPS_SCHEMA, readLookups } from './lookups.js';

const MAX_LEADS_A_REPLY = 5;

/** A possible issue that nobody asked about. Its citation is unchecked. */
export interface Lead {
  title: string;
  description: string;
  citation: Citation | null;
}

/** What an examiner of a review adds to a ruling. */
export interface RulingDetails {
  fix?: string;
  replacement?: string;
  /** The id of an item or a finding with the same cause. */
  sameAs?: string;
  severity?: FindingSeverity;
}

export interface RulingsReply {
  lookups: Lookup[];
  rulings: Array<Ruling & RulingDetails & { id: string }>;
  leads: Lead[];
}

// Some models end a list after one item when each item ends in free text, so a short field comes last.
export const LEADS_SCHEMA = arrayOf(
  objectOf({ description: STRING, citation: CITATION_SCHEMA, title: STRING }),
);
const LEADS_CITATION_LAST = arrayOf(
  objectOf({ title: STRING, description: STRING, citation: CITATION_SCHEMA }),
);

export const LEADS_RULE =
  '"leads" is for a serious issue that you happen on and no item covers, as {"title", "description", "citation"}. It is usually empty.';

export function distinctLeads(leads: readonly Lead[]): Lead[] {
  return [
    ...new Map(leads.map((lead) => [`${lead.citation?.file} ${lead.title.toLowerCase()}`, lead])).values(),
  ];
}

export function readLeads(value: unknown): Lead[] {
  return objectsOf(value)
    .map((lead) => ({
      title: textOf(lead.title),
      description: textOf(lead.description),
      citation: readCitation(lead.citation),
    }))
    .filter(({ title }) => title)
    .slice(0, MAX_LEADS_A_REPLY);
}

function readDetails(entry: JsonObject, twinIds: readonly string[]): RulingDetails {
  return {
    fix: textOf(entry.fix) || undefined,
    // Not trimmed: its indentation counts.
    replacement: textOf(entry.replacement) ? String(entry.replacement).trimEnd() : undefined,
    sameAs: choiceOf(entry.sameAs, twinIds),
    severity: choiceOf(entry.severity, FINDING_SEVERITIES),
  };
}

function readRuling(
  entry: JsonObject,
  ids: readonly string[],
  twinIds?: readonly string[],
): RulingsReply['rulings'] {
  const id = choiceOf(typeof entry.id === 'number' ? String(entry.id) : entry.id, ids);
  const verdict = choiceOf(entry.verdict, VERDICTS);
  if (!id || !verdict) return [];
  const ruling = { id, rationale: textOf(entry.rationale), verdict, citation: readCitation(entry.citation) };
  return [{ ...ruling, ...(twinIds && readDetails(entry, twinIds)) }];
}

const detailsSchema = (twinIds: readonly string[]): Record<string, JsonSchema> => ({
  fix: nullable(STRING),
  replacement: nullable(STRING),
  sameAs: nullable(enumOf(twinIds)),
  severity: nullable(enumOf(FINDING_SEVERITIES)),
});

export interface RulingsShape {
  /** What `sameAs` may name. With it, each ruling has its details. */
  twinIds?: readonly string[];
  maxLookups?: number;
  /** The order of fields in `adversarialize`, whose schemas are a contract. */
  citationLast?: boolean;
}

export function rulingsFormat(
  ids: readonly string[],
  { twinIds, maxLookups, citationLast }: RulingsShape = {},
): ReplyFormat<RulingsReply> {
  const [verdict, citation] = [enumOf(VERDICTS), CITATION_SCHEMA];
  return {
    name: 'rulings',
    schema: objectOf({
      lookups: LOOKUPS_SCHEMA,
      rulings: arrayOf(
        objectOf({
          id: enumOf(ids),
          rationale: STRING,
          ...(citationLast || twinIds ? { verdict, citation } : { citation, verdict }),
          ...(twinIds && detailsSchema(twinIds)),
        }),
      ),
      leads: citationLast ? LEADS_CITATION_LAST : LEADS_SCHEMA,
    }),
    read(answer) {
      if (!Array.isArray(answer.rulings) && !Array.isArray(answer.lookups))
        throw unusable('"rulings" must be a list');
      const rulings = objectsOf(answer.rulings).flatMap((entry) => readRuling(entry, ids, twinIds));
      const verdicts = new Map(rulings.map(({ id, verdict }) => [id, verdict]));
      const contradicted = rulings.find(({ id, verdict }) => verdicts.get(id) !== verdict);
      if (contradicted) throw unusable(`item ${contradicted.id} has two different verdicts`);
      return { lookups: readLookups(answer.lookups, maxLookups), rulings, leads: readLeads(answer.leads) };
    },
  };
}
