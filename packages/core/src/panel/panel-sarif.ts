import type { SarifFindings, SarifItem } from '../view/sarif-log.js';
import { describeFailures, describeLead, LEAD_LABEL } from './panel-gaps.js';
import type { PanelReport, PanelResult } from './panel-report.js';
import { standingObjections } from './vote.js';

function objectionItems({ target, outcome, votes }: PanelResult): SarifItem[] {
  const firstFile = target.files?.[0];
  const fallback = target.location ?? (firstFile && { file: firstFile.path, line: null });
  return standingObjections(votes).map(
    ({ lens, model, severity, confidence, killShot, citation, ruling }) => {
      const objection = target.kind === 'diff' ? `${killShot}` : `Against "${target.title}": ${killShot}`;
      return {
        rule: `refute/${lens}`,
        level: outcome === 'refuted' ? 'error' : 'note',
        message: citation?.removed ? `${objection}\nIn removed code: ${citation.quote}` : objection,
        // A removed line's number counts in the old file.
        location: citation?.removed ? { file: citation.file, line: null } : (citation ?? fallback),
        verdict: { outcome, model, severity, confidence, ruling: ruling?.verdict ?? null },
      };
    },
  );
}

export function panelSarif(report: PanelReport): SarifFindings {
  const { results, omitted } = report;
  const open = results.filter(({ outcome }) => outcome === 'inconclusive');
  return {
    items: results.flatMap(objectionItems),
    warnings: [
      ...open.map(({ target, reason }) => `Inconclusive (${reason}): ${target.title}`),
      ...omitted.map(({ path, reason }) => `Not reviewed (${reason}): ${path}`),
      ...describeFailures(report),
      ...results.flatMap(({ leads = [] }) => leads.map((lead) => `${LEAD_LABEL}: ${describeLead(lead)}`)),
    ],
  };
}
