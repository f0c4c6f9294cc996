import { RefuteError } from './errors.js';
import { isObject, tryParseJson } from './json.js';
import { type Report, viewReport } from './protocols.js';
import { isWholeFinding } from './review/memory.js';
import { renderMarkdown } from './view/render-markdown.js';
import { viewBlocks } from './view/view.js';

/** Throws unless a viewer will find all that it reads: what is rendered, the list of entries, and a panel's votes. */
function requireViewable(report: Report): void {
  const view = viewReport(report);
  renderMarkdown(viewBlocks(view));
  const entries = view.sections.flatMap((section) => section.entries);
  const results = report.command === 'panel' && !('estimate' in report) ? report.results : [];
  const texts = [
    ...entries.flatMap(({ outcome, tone, title, summary }) => [outcome, tone, title, summary]),
    ...results
      .flatMap(({ votes }) => votes)
      .flatMap(({ lens, model, status, severity, reasoning, killShot, error, ruling }) => [
        ...[lens, model, status, severity, reasoning, killShot ?? '', error ?? ''],
        ...(ruling ? [ruling.verdict, ruling.rationale] : []),
      ]),
  ];
  const findings = report.command === 'review' && !('estimate' in report) ? report.findings : [];
  if (!findings.every(isWholeFinding)) throw new TypeError('A finding is damaged.');
  if (texts.some((text) => typeof text !== 'string')) throw new TypeError('A text is missing.');
}

/** Reads a saved report. */
export function parseReport(text: string): Report {
  const saved = tryParseJson(text);
  if (!isObject(saved) || typeof saved.schemaVersion !== 'number') {
    throw new RefuteError(
      'input',
      'That is broken JSON, or not a refute report. Save one with --json -o FILE.',
    );
  }
  if (saved.schemaVersion !== 1) {
    throw new RefuteError(
      'input',
      `The report has format version ${saved.schemaVersion}. Update refute to read it.`,
    );
  }
  const report = saved as unknown as Report;
  try {
    requireViewable(report);
  } catch (cause) {
    throw new RefuteError('input', 'The report is damaged: a field is missing or of the wrong type.', {
      cause,
    });
  }
  return report;
}
