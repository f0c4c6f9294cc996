import { isObject, type JsonObject } from '../../../json.js';
import { fieldName, fieldOf, isTextField, readEntry } from '../fields.js';
import { checkCount, type JsonFormat } from '../format.js';

const LISTS = [
  'findings',
  'issues',
  'results',
  'claims',
  'diagnostics',
  'vulnerabilities',
  'comments',
  'items',
];

/** A list, one finding, or an object around a list, as Codex and Claude reviews are. */
export const plain: JsonFormat = {
  name: 'json',
  read(document) {
    const entries = isObject(document) ? entriesOf(document) : document;
    if (!Array.isArray(entries)) return undefined;
    checkCount(entries.length);
    return entries.map(readEntry);
  },
};

function entriesOf(document: JsonObject): unknown {
  const fields = Object.entries(document);
  const findings = fields.find(([key]) => fieldName(key) === 'findings');
  if (findings) return findings[1];
  // A finding with a place may carry a list of its own, such as comments on it.
  const placed = fields.some(([key]) => fieldOf(key) === 'line' || fieldName(key) === 'location');
  const known = fields.filter(([key, list]) => LISTS.includes(fieldName(key)) && Array.isArray(list));
  const lists = known.length
    ? known
    : fields.filter(([key, list]) => !fieldOf(key) && opensWithFinding(list));
  return lists.length && !placed ? lists.flatMap(([, list]) => list) : [document];
}

function opensWithFinding(list: unknown): boolean {
  return Array.isArray(list) && isObject(list[0]) && Object.keys(list[0]).some(isTextField);
}
