import type { AdversarializeReport } from './adversarialize/adversarialize-report.js';
import { adversarializeView } from './adversarialize/adversarialize-view.js';
import { RefuteError } from './errors.js';
import { isObject, tryParseJson } from './json.js';
import type { PanelReport } from './panel/panel-report.js';
import { dryRunView, panelView } from './panel/panel-view.js';
import type { DryRunReport } from './run/dry-run.js';
import type { SparReport } from './spar/spar-report.js';
import { sparView } from './spar/spar-view.js';
import type { VerifyReport } from './verify/verify-report.js';
import { verifyView } from './verify/verify-view.js';
import { renderMarkdown } from './view/render-markdown.js';
import { type ReportView, viewBlocks } from './view/view.js';

/** What a protocol returns: plain JSON, which can be saved and shown later. */
export type Report = PanelReport | VerifyReport | SparReport | AdversarializeReport | DryRunReport;

export function viewReport(report: Report): ReportView {
  if ('estimate' in report) return dryRunView(report);
  switch (report.command) {
    case 'adversarialize':
      return adversarializeView(report);
    case 'panel':
      return panelView(report);
    case 'spar':
      return sparView(report);
    case 'verify':
      return verifyView(report);
  }
}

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
