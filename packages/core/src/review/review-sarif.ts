import type { Finding } from '../targets/findings/finding.js';
import type { SarifFindings, SarifItem } from '../view/sarif-log.js';
import { failsReview, findingStands, type ReviewFinding, type ReviewReport } from './review-report.js';
import { reviewProblems } from './review-view.js';

const describe = ({ explanation, trigger, fix }: ReviewFinding): string =>
  [explanation, trigger && `Trigger: ${trigger}`, fix && `Fix: ${fix}`].filter(Boolean).join('\n');

function reviewItem(finding: ReviewFinding, { failOn, files }: ReviewReport): SarifItem {
  const {
    id,
    title,
    severity,
    status,
    location,
    quoteIn,
    fix,
    replacement,
    rationale,
    refuters,
    proof,
    dismissal,
  } = finding;
  const isInCode = quoteIn !== 'summary' && location.file !== '';
  return {
    rule: `refute/${severity}`,
    level: failsReview(finding, failOn) ? 'error' : severity === 'minor' ? 'note' : 'warning',
    message:
      `${title}\n${quoteIn === 'removed' ? `In removed code: ${finding.quote}\n` : ''}${describe(finding)}`.trim(),
    location: isInCode ? location : { file: files[0]?.path ?? location.file, line: null },
    fingerprint: id,
    ...(replacement !== undefined && { fix: { description: fix || title, replacement } }),
    verdict: { id, status, severity, new: finding.new, rationale, refuters, proof, dismissal },
    dismissed: !findingStands(finding),
  };
}

export function reviewSarif(report: ReviewReport): SarifFindings {
  return {
    items: report.findings.map((finding) => reviewItem(finding, report)),
    warnings: [
      ...reviewProblems(report),
      ...report.unheard.map(({ title }) => `Unheard: ${title}`),
      ...report.omitted.map(({ path, reason }) => `Not reviewed (${reason}): ${path}`),
      ...report.notes,
    ],
  };
}

export function reviewStanding({ findings }: ReviewReport): Finding[] {
  return findings.filter(findingStands).map((finding) => {
    const { title, location, quote, quoteIn, severity, replacement: text } = finding;
    const { line } = location;
    return {
      title,
      description: describe(finding),
      severity,
      ...(quoteIn !== 'summary' && location.file && { location, base: '.' }),
      ...(quote && { quote }),
      ...(text !== undefined && line !== null && { replacement: { line, endLine: line, text } }),
    };
  });
}
