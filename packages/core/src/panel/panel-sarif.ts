import type { SarifFindings, SarifItem } from '../view/sarif-log.js';
import type { PanelReport, PanelResult } from './panel-report.js';
import { standingObjections } from './vote.js';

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

export function panelSarif({ results, omitted }: PanelReport): SarifFindings {
  const open = results.filter(({ outcome }) => outcome === 'inconclusive');
  return {
    items: results.flatMap(objectionItems),
    warnings: [
      ...open.map(({ target, reason }) => `Inconclusive (${reason}): ${target.title}`),
      ...omitted.map(({ path, reason }) => `Not reviewed (${reason}): ${path}`),
    ],
  };
}
