import { type SarifFindings, sarifItem } from '../view/sarif-log.js';
import { givenConfidence, type SparReport } from './spar-report.js';

export function sparSarif({ findings, pruned, stable }: SparReport): SarifFindings {
  const items = [
    ...findings.map((finding) => {
      const { status, title } = finding;
      return sarifItem(finding, { status, title, confidence: givenConfidence(finding) }, false);
    }),
    ...pruned.map((finding) => sarifItem(finding, { status: 'pruned', reason: finding.reason }, true)),
  ];
  return { items, warnings: stable ? [] : ['The debate had not come to rest.'] };
}
