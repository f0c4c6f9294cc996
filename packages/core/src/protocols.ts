// The one table of protocols. A new one is listed here, and exported from index.ts.
import { type AdversarializeReport, adversarializeStanding } from './adversarialize/adversarialize-report.js';
import { adversarializeSarif } from './adversarialize/adversarialize-sarif.js';
import { adversarializeView } from './adversarialize/adversarialize-view.js';
import { type DryRunReport, dryRunView } from './dry-run.js';
import { type PanelReport, type PanelResult, panelStanding } from './panel/panel-report.js';
import { panelSarif } from './panel/panel-sarif.js';
import { panelView } from './panel/panel-view.js';
import type { ReviewEvent, ReviewReport } from './review/review-report.js';
import { reviewSarif, reviewStanding } from './review/review-sarif.js';
import { reviewView } from './review/review-view.js';
import { type SparReport, sparStanding } from './spar/spar-report.js';
import { sparSarif } from './spar/spar-sarif.js';
import { sparView } from './spar/spar-view.js';
import type { Finding } from './targets/findings/finding.js';
import { type VerifiedFinding, type VerifyReport, verifyStanding } from './verify/verify-report.js';
import { verifySarif } from './verify/verify-sarif.js';
import { verifyView } from './verify/verify-view.js';
import type { SarifFindings } from './view/sarif-log.js';
import type { FullView, Wording } from './view/view.js';

declare module './run/events.js' {
  interface ProtocolTypes {
    panel: { report: PanelReport; result: PanelResult; event: never };
    verify: { report: VerifyReport; result: VerifiedFinding; event: never };
    spar: { report: SparReport; result: SparReport['findings' | 'pruned'][number]; event: never };
    adversarialize: { report: AdversarializeReport; result: AdversarializeReport; event: never };
    review: { report: ReviewReport; result: ReviewReport; event: ReviewEvent };
    dryRun: { report: DryRunReport; result: never; event: never };
  }
}

/** What a protocol returns: plain JSON, which can be saved and shown later. */
export type Report =
  PanelReport | VerifyReport | SparReport | AdversarializeReport | DryRunReport | ReviewReport;

interface Protocol<R> {
  view(report: R, wording: Wording): FullView;
  sarif(report: R): SarifFindings;
  standing(report: R): Finding[];
  /** Whether its SARIF results are the findings that it was given, so that they can go back into their log. */
  annotatesInput?: boolean;
}

type Finished = Exclude<Report, DryRunReport>;

const PROTOCOLS: { [R in Finished as R['command']]: Protocol<R> } = {
  review: { view: reviewView, sarif: reviewSarif, standing: reviewStanding },
  panel: { view: panelView, sarif: panelSarif, standing: panelStanding },
  verify: { view: verifyView, sarif: verifySarif, standing: verifyStanding, annotatesInput: true },
  spar: { view: sparView, sarif: sparSarif, standing: sparStanding, annotatesInput: true },
  adversarialize: { view: adversarializeView, sarif: adversarializeSarif, standing: adversarializeStanding },
};

const DRY_RUN: Protocol<DryRunReport> = {
  view: dryRunView,
  sarif: () => ({ items: [], warnings: ['A dry run: nothing was reviewed.'] }),
  standing: () => [],
};

export const isProtocol = (command: unknown): boolean =>
  typeof command === 'string' && Object.hasOwn(PROTOCOLS, command);

export function protocolOf(report: Report): Protocol<Report> {
  return 'estimate' in report ? DRY_RUN : PROTOCOLS[report.command];
}

export function viewReport(report: Report, wording: Wording = 'labelled'): FullView {
  return protocolOf(report).view(report, wording);
}

/** What stands in a report, as findings that another command can take. */
export function standingFindings(report: Report): Finding[] {
  return protocolOf(report).standing(report);
}
