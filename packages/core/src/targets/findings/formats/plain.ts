import { isObject } from '../../../json.js';
import { fieldName, fieldOf, readEntry } from '../fields.js';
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

function entriesOf(document: Record<string, unknown>): unknown {
  const lists = Object.entries(document).filter(([key]) => LISTS.includes(fieldName(key)));
  const findings = lists.find(([key]) => fieldName(key) === 'findings');
  if (findings) return findings[1];
  const arrays = lists.map(([, list]) => list).filter(Array.isArray);
  // A finding with a place may carry a list of its own, such as comments on it.
  const placed = Object.keys(document).some(
    (key) => fieldOf(key) === 'line' || fieldName(key) === 'location',
  );
  return arrays.length && !placed ? arrays.flat() : [document];
}
