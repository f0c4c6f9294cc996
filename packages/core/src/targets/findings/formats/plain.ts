import { isObject, type JsonObject } from '../../../json.js';
import { inputError } from '../../input-text.js';
import { fieldName, fieldOf, isTextField, readEntry } from '../fields.js';
import { checkCount, dig, type JsonFormat } from '../format.js';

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
    if (!entries.length && dig(document, 'error'))
      throw inputError(
        'The JSON has an "error" and no findings, so the review did not finish. Run it again.',
      );
    checkCount(entries.length);
    return entries.map(readEntry);
  },
};

function entriesOf(document: JsonObject): unknown {
  const fields = Object.entries(document);
  const findings = fields.find(([key]) => fieldName(key) === 'findings');
  if (findings) return findings[1];
  // A finding may carry a list of its own, such as comments on it.
  const has = (name: string): boolean => fields.some(([key]) => fieldName(key) === name);
  const hasA = (field: string): boolean => fields.some(([key]) => fieldOf(key) === field);
  const isFinding =
    hasA('line') || has('location') || has('claim') || (has('title') && hasA('file') && has('comments'));
  const known = fields.filter(([key, list]) => LISTS.includes(fieldName(key)) && Array.isArray(list));
  const lists = known.length
    ? known
    : fields.filter(([key, list]) => !fieldOf(key) && opensWithFinding(list));
  return lists.length && !isFinding ? lists.flatMap(([, list]) => list) : [document];
}

function opensWithFinding(list: unknown): boolean {
  return Array.isArray(list) && isObject(list[0]) && Object.keys(list[0]).some(isTextField);
}
