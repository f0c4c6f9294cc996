import { type SarifFindings, sarifItem } from '../view/sarif-log.js';
import type { AdversarializeReport } from './adversarialize-report.js';

export function adversarializeSarif({ findings, notes, error }: AdversarializeReport): SarifFindings {
  const items = findings.map(({ problem, fix, location, ruling, reason }) =>
    sarifItem(
      { title: problem, location: location ?? undefined },
      { ruling, reason, fix },
      ruling === 'rejected',
    ),
  );
  return { items, warnings: error ? [error, ...notes] : notes };
}
