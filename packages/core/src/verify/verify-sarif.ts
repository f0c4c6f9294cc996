import { type SarifFindings, sarifItem } from '../view/sarif-log.js';
import type { VerifyReport } from './verify-report.js';

export function verifySarif({ findings, leads, notes }: VerifyReport): SarifFindings {
  const checked = findings.map(({ original_title: title, verdict, rationale, evidence, proof, ...finding }) =>
    sarifItem({ ...finding, title }, { verdict, rationale, evidence, proof }, verdict === 'REFUTER-REFUTED'),
  );
  const promoted = leads
    .filter(({ verified }) => verified)
    .map(({ title, description, citation, rationale }) =>
      sarifItem(
        { title, description, rule: 'refute/lead', location: citation ?? undefined },
        { rationale },
        false,
      ),
    );
  return { items: [...checked, ...promoted], warnings: notes };
}
