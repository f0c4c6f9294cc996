import { findingsMarker } from './carried-findings.js';
import { protocolOf, type Report, standingFindings, viewReport } from './protocols.js';
import { renderMarkdown } from './view/render-markdown.js';
import { renderText } from './view/render-text.js';
import { sarifLog } from './view/sarif-log.js';
import { viewBlocks } from './view/view.js';

export type ReportFormat = 'text' | 'json' | 'markdown' | 'sarif';

/** JSON that is safe to print: what a terminal or a CI runner would act on is escaped, and nothing is lost. */
export function renderJson(value: unknown): string {
  const escaped = JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#\w*\[)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${escaped}\n`;
}

function reportSarif(report: Report, source?: unknown): object {
  const protocol = protocolOf(report);
  const { items, warnings } = protocol.sarif(report);
  const successful = !('estimate' in report) && !report.stopped && viewReport(report).status !== 'no-verdict';
  const stopped = report.stopped ? [report.stopped.message] : [];
  const content = { items, warnings: [...new Set([...stopped, ...warnings])], successful };
  return sarifLog(content, protocol.annotatesInput ? source : undefined);
}

/** Markdown that can be read back as findings. The marker stands above the last block, which scripts look for. */
function reportMarkdown(report: Report): string {
  const view = viewReport(report);
  const blocks = viewBlocks(view);
  const findings = standingFindings(report);
  const [body, last] = [renderMarkdown(blocks.slice(0, -1)), renderMarkdown(blocks.slice(-1))];
  // An empty list would read as a clean result.
  const isUnknown = !findings.length && ('estimate' in report || view.status === 'no-verdict');
  return isUnknown ? `${body}\n${last}` : `${body}\n${findingsMarker(findings, body + last)}\n\n${last}`;
}

/** `sarifSource` is the SARIF log that the findings came from (`FindingSet.document`), to write verdicts into. */
export function renderReport(report: Report, format: ReportFormat, sarifSource?: unknown): string {
  if (format === 'json') return renderJson(report);
  if (format === 'sarif') return renderJson(reportSarif(report, sarifSource));
  return format === 'markdown' ? reportMarkdown(report) : renderText(viewBlocks(viewReport(report, 'plain')));
}
