import { RefuteError } from '../errors.js';
import { isObject, tryParseJson } from '../json.js';
import { FINDING_SEVERITIES } from '../run/statements.js';
import { withoutDismissal } from './dismissals.js';
import type { ReviewMemory } from './review-options.js';
import { findingStands, type ReviewedFile, type ReviewFinding, type ReviewReport } from './review-report.js';

/** What to keep of a review, for the `memory` of the next. */
export function rememberReview({ settings, files, findings }: ReviewReport): ReviewMemory {
  return {
    schemaVersion: 1,
    settings,
    files,
    findings: findings.map(withoutDismissal).filter(findingStands),
  };
}

const areTexts = (...values: unknown[]): boolean => values.every((value) => typeof value === 'string');

const isWholeFile = (file: ReviewedFile): boolean =>
  areTexts(file?.path, file?.digest) && ['now', 'earlier', 'no'].includes(file.read);

/** Whether a stored finding has all that is read of it. */
export function isWholeFinding(finding: ReviewFinding): boolean {
  if (!isObject(finding) || !isObject(finding.location)) return false;
  const { id, title, quote, trigger, explanation, fix, rationale, location, excerpt, refuters } = finding;
  const { replacement, dismissal, evidence } = finding;
  return (
    areTexts(id, title, quote, trigger, explanation, fix, rationale, location.file) &&
    areTexts(replacement ?? '', dismissal ? dismissal.reason : '') &&
    (!evidence || areTexts(evidence.file, evidence.quote)) &&
    (location.line === null || Number.isInteger(location.line)) &&
    FINDING_SEVERITIES.includes(finding.severity) &&
    typeof finding.confidence === 'number' &&
    Array.isArray(refuters) &&
    areTexts(...refuters) &&
    Array.isArray(excerpt) &&
    excerpt.every((line) => areTexts(line?.text, line?.kind))
  );
}

/** Reads a stored `ReviewMemory`. Half of one would let a finding vanish, so any damage refuses it all. */
export function parseMemory(text: string): ReviewMemory {
  const saved = tryParseJson(text);
  if (isObject(saved) && typeof saved.schemaVersion === 'number' && saved.schemaVersion !== 1)
    throw new RefuteError(
      'input',
      `The memory of the last review has format version ${saved.schemaVersion}.`,
    );
  const isWhole =
    isObject(saved) &&
    saved.schemaVersion === 1 &&
    areTexts(saved.settings) &&
    Array.isArray(saved.files) &&
    saved.files.every(isWholeFile) &&
    Array.isArray(saved.findings) &&
    saved.findings.every((finding) => isWholeFinding(finding) && findingStands(finding));
  if (!isWhole) throw new RefuteError('input', 'The memory of the last review is damaged.');
  return saved as unknown as ReviewMemory;
}
