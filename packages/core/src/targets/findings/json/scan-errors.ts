import { isObject, type JsonObject, textOf } from '../../../json.js';
import { fieldName, labelOf, pick, textsOf } from '../fields.js';
import { kindOfKey, saysFailed } from './names.js';

const MAX_DEPTH = 3;
const MAX_ERRORS = 20;

/** What a document says went wrong with the scan itself. `findings` are the entries that were taken. */
export function scanErrors(document: unknown, findings: ReadonlySet<unknown>): string[] {
  const errors: string[] = [];
  const visit = (value: unknown, depth: number): void => {
    if (findings.has(value) || depth > MAX_DEPTH || errors.length >= MAX_ERRORS) return;
    if (Array.isArray(value)) for (const item of value) visit(item, depth);
    if (!isObject(value)) return;
    // A tool may say that it "failed" only because it has findings.
    if (!findings.size && saysFailed(value)) errors.push(describe(value));
    for (const [key, inner] of Object.entries(value)) {
      const kind = kindOfKey(fieldName(key));
      // A flag such as `failOnError` is a setting.
      if (inner === true && !/^(?:is|has)?errors?$/.test(fieldName(key))) continue;
      if (kind === 'errors') errors.push(...errorsIn(inner, findings).slice(0, MAX_ERRORS).map(describe));
      else if (kind !== 'aside') visit(inner, depth + 1);
    }
  };
  visit(document, 0);
  return errors.slice(0, MAX_ERRORS);
}

/** From a message, a list of them, or lists by file. */
function errorsIn(value: unknown, findings: ReadonlySet<unknown>): unknown[] {
  const byFile = isObject(value) && Object.values(value).every(Array.isArray);
  const errors = (byFile ? Object.values(value) : [value]).flat();
  const isWarning = (error: unknown): boolean => /^(?:warn|info)/i.test(labelOf(pick(error, 'level')));
  // A number counts findings, not failures.
  return errors.filter(
    (error) => error && typeof error !== 'number' && !findings.has(error) && !isWarning(error),
  );
}

function describe(error: unknown): string {
  if (!isObject(error)) return textOf(error) || 'it gives no reason';
  const reason = textsOf(error, 'title')[0] ?? reasonIn(error);
  return [textsOf(error, 'file')[0], reason].filter(Boolean).join(': ');
}

function reasonIn(error: JsonObject): string {
  return textOf(error.error ?? error.reason ?? error.status) || 'it gives no reason';
}
