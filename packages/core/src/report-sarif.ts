import type { AdversarializeReport } from './adversarialize/adversarialize-report.js';
import type { PanelReport, PanelResult } from './panel/panel-report.js';
import { standingObjections } from './panel/vote.js';
import { type Report, viewReport } from './protocols.js';
import type { SparReport } from './spar/spar-report.js';
import type { Finding } from './targets/findings/finding.js';
import type { VerifyReport } from './verify/verify-report.js';
import { type SarifContent, type SarifItem, sarifLevel, sarifLog } from './view/sarif-log.js';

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

function findingItem(finding: Finding, verdict: SarifItem['verdict'], dismissed: boolean): SarifItem {
  const { title, description, rule = 'refute/finding', severity, location, original } = finding;
  const message = [...new Set([title, description])].join('\n').trim();
  return { rule, level: sarifLevel(severity), message, location, verdict, dismissed, original };
}

function verifyFindings({ findings, leads, notes }: VerifyReport): Findings {
  const checked = findings.map(({ original_title: title, verdict, rationale, evidence, ...finding }) =>
    findingItem({ ...finding, title }, { verdict, rationale, evidence }, verdict === 'REFUTER-REFUTED'),
  );
  const promoted = leads
    .filter(({ verified }) => verified)
    .map(({ title, description, citation, rationale }) =>
      findingItem(
        { title, description, rule: 'refute/lead', location: citation ?? undefined },
        { rationale },
        false,
      ),
    );
  return { items: [...checked, ...promoted], warnings: notes };
}

function sparFindings({ findings, pruned, stable }: SparReport): Findings {
  const items = [
    ...findings.map((finding) => {
      const { status, title, confidence } = finding;
      return findingItem(finding, { status, title, confidence }, false);
    }),
    ...pruned.map((finding) => findingItem(finding, { status: 'pruned', reason: finding.reason }, true)),
  ];
  return { items, warnings: stable ? [] : ['The debate had not come to rest.'] };
}

function adversaryFindings({ findings, notes, error }: AdversarializeReport): Findings {
  const items = findings.map(({ problem, fix, location, ruling, reason }) =>
    findingItem(
      { title: problem, location: location ?? undefined },
      { ruling, reason, fix },
      ruling === 'rejected',
    ),
  );
  return { items, warnings: error ? [error, ...notes] : notes };
}

function findingsOf(report: Report): Findings {
  if ('estimate' in report) return { items: [], warnings: ['A dry run: nothing was reviewed.'] };
  switch (report.command) {
    case 'adversarialize':
      return adversaryFindings(report);
    case 'panel':
      return panelFindings(report);
    case 'spar':
      return sparFindings(report);
    case 'verify':
      return verifyFindings(report);
  }
}

/** `source` is the SARIF log that the report's findings were read from, if they were. */
export function reportSarif(report: Report, source?: unknown): object {
  const { items, warnings } = findingsOf(report);
  const successful = !('estimate' in report) && !report.stopped && viewReport(report).status !== 'no-verdict';
  const stopped = report.stopped ? [report.stopped.message] : [];
  // A panel's results are its objections, not the findings that it was given.
  return sarifLog(
    { items, warnings: [...stopped, ...warnings], successful },
    report.command === 'panel' ? undefined : source,
  );
}
