import type { PanelReport, PanelResult } from '../panel/panel-report.js';
import { standingObjections } from '../panel/vote.js';
import type { VerifyReport } from '../verify/verify-report.js';
import { type Report, viewReport } from './report.js';
import { type SarifContent, type SarifItem, sarifLevel, sarifLog } from './sarif-log.js';

type Findings = Omit<SarifContent, 'successful'>;

function objectionItems({ target, outcome, votes }: PanelResult): SarifItem[] {
  const firstFile = target.files?.[0];
  const fallback = target.location ?? (firstFile && { file: firstFile.path, line: null });
  return standingObjections(votes).map(
    ({ lens, model, severity, confidence, killShot, citation, ruling }) => ({
      rule: `refute/${lens}`,
      level: outcome === 'refuted' ? 'error' : 'note',
      message: target.kind === 'diff' ? `${killShot}` : `Against "${target.title}": ${killShot}`,
      location: citation ?? fallback,
      verdict: { outcome, model, severity, confidence, ruling: ruling?.verdict ?? null },
    }),
  );
}

function panelFindings({ results, omitted }: PanelReport): Findings {
  const open = results.filter(({ outcome }) => outcome === 'inconclusive');
  return {
    items: results.flatMap(objectionItems),
    warnings: [
      ...open.map(({ target, reason }) => `Inconclusive (${reason}): ${target.title}`),
      ...omitted.map(({ path, reason }) => `Not reviewed (${reason}): ${path}`),
    ],
  };
}

function verifyFindings({ findings, leads, notes }: VerifyReport): Findings {
  const checked = findings.map(
    ({
      original_title,
      description,
      rule,
      severity,
      location,
      verdict,
      rationale,
      evidence,
      original,
    }): SarifItem => ({
      rule: rule ?? 'refute/finding',
      level: sarifLevel(severity),
      message: [...new Set([original_title, description])].join('\n').trim(),
      location,
      verdict: { verdict, rationale, evidence },
      dismissed: verdict === 'REFUTER-REFUTED',
      original,
    }),
  );
  const promoted = leads
    .filter(({ verified }) => verified)
    .map(
      ({ title, description, citation, rationale }): SarifItem => ({
        rule: 'refute/lead',
        level: 'warning',
        message: `${title}\n${description}`.trim(),
        location: citation,
        verdict: { rationale },
      }),
    );
  return { items: [...checked, ...promoted], warnings: notes };
}

function findingsOf(report: Report): Findings {
  if ('estimate' in report) return { items: [], warnings: ['A dry run: nothing was reviewed.'] };
  switch (report.command) {
    case 'panel':
      return panelFindings(report);
    case 'verify':
      return verifyFindings(report);
  }
}

/** `source` is the SARIF log that the report's findings were read from, if they were. */
export function reportSarif(report: Report, source?: unknown): object {
  const { items, warnings } = findingsOf(report);
  const successful = !('estimate' in report) && viewReport(report).status !== 'no-verdict';
  const stopped = report.stopped ? [report.stopped.message] : [];
  // A panel's results are its objections, not the findings that it was given.
  return sarifLog(
    { items, warnings: [...stopped, ...warnings], successful },
    report.command === 'panel' ? undefined : source,
  );
}
