import type { JsonSchema } from '@refute/core';

const MAX_ITEMS = 8;
const MAX_LOOKUPS = 4;
/** A small model fills these on every turn, at minutes a list, though only its final reply counts. */
const FINAL_LISTS = ['objections', 'rulings', 'leads'];
const EMPTY_LIST = '"[]"';

// Greedy decoding repeats itself, so everything but code has a bound. Prose past its bound ends with
// the sentence, rather than in the middle of a word.
const COMMON_RULES = String.raw`
escape ::= "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
char ::= [^"\\\x00-\x1F\x7F] | escape
in-sentence ::= [^"\\\x00-\x1F\x7F.] | escape | "." [^"\\\x00-\x20\x7F]
sentence-end ::= in-sentence{0,200} "."?
prose ::= "\"" (char{0,399} | char{400} sentence-end) "\""
remark ::= "\"" (char{0,159} | char{160} sentence-end) "\""
path ::= "\"" char{0,250} "\""
quote ::= "\"" char{0,1000} "\""
code ::= "\"" char* "\""
integer ::= "0" | "-"? [1-9] [0-9]{0,8}
number ::= "-"? ("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,6})?
fraction ::= "0" ("." [0-9]{1,2})? | "1" ".0"?
boolean ::= "true" | "false"
null ::= "null"
`;

const STRING_RULES: Record<string, string> = {
  content: 'code',
  oldText: 'code',
  newText: 'code',
  quote: 'quote',
  replacement: 'quote',
  command: 'quote',
  expected: 'quote',
  predicted: 'quote',
  file: 'path',
  path: 'path',
  killShot: 'remark',
  title: 'remark',
};

/** A llama.cpp grammar (GBNF) for replies that fit `schema`, with their properties in its order. */
export function grammarFor(schema: JsonSchema, isLastTurn = false): string {
  const rules: string[] = [];
  const define = (body: string): string => `rule-${rules.push(`rule-${rules.length + 1} ::= ${body}`)}`;

  const ruleFor = (node: JsonSchema, property: string): string => {
    if (node.anyOf) return define(node.anyOf.map((option) => ruleFor(option, property)).join(' | '));
    if (node.enum?.length)
      return define(node.enum.map((value) => literal(JSON.stringify(value))).join(' | '));
    switch (node.type) {
      case 'object':
        return objectRule(node);
      case 'array':
        return define(`${EMPTY_LIST} | ${filledList(node, property)}`);
      case 'number':
        return property === 'confidence' ? 'fraction' : 'number';
      case 'integer':
      case 'boolean':
      case 'null':
        return node.type;
      default:
        return Object.hasOwn(STRING_RULES, property) ? `${STRING_RULES[property]}` : 'prose';
    }
  };

  /** `fixed` gives the rules of some properties. */
  const objectRule = (node: JsonSchema, fixed: Record<string, string> = {}): string => {
    const fields = Object.entries(node.properties ?? {}).map(
      ([name, value]) => `${literal(`${JSON.stringify(name)}: `)} ${fixed[name] ?? ruleFor(value, name)}`,
    );
    return define(`"{" ${fields.join(' ", " ')} "}"`);
  };

  const filledList = (node: JsonSchema, property: string): string =>
    `"[" ${itemsRule(node.items ?? {}, property)} "]"`;

  /** A reply either looks something up or concludes. */
  const turnRule = (lookups: JsonSchema): string => {
    const concluding = objectRule(schema, { lookups: EMPTY_LIST });
    if (isLastTurn) return concluding;
    const unfilled = Object.fromEntries(FINAL_LISTS.map((name) => [name, EMPTY_LIST]));
    return `${concluding} | ${objectRule(schema, { ...unfilled, lookups: filledList(lookups, 'lookups') })}`;
  };

  const itemsRule = (items: JsonSchema, property: string): string => {
    const ids = items.properties?.id?.enum;
    if (!ids?.length) {
      const item = ruleFor(items, property);
      const most = property === 'lookups' ? MAX_LOOKUPS : MAX_ITEMS;
      return `${item} ${define(`", " ${item}`)}{0,${most - 1}}`;
    }
    // Rows follow the order of their ids, so that no id is ruled on twice. Any may be left out.
    return ids.reduceRight((later, id) => {
      const row = ruleFor({ ...items, properties: { ...items.properties, id: { enum: [id] } } }, property);
      return later ? define(`${row} (", " ${later})? | ${later}`) : row;
    }, '');
  };

  const lookups = schema.properties?.lookups;
  const root = lookups ? turnRule(lookups) : ruleFor(schema, '');
  return [`root ::= ${root}`, ...rules, COMMON_RULES].join('\n');
}

function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
