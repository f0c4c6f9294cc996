import {
  type Block,
  type DiffFile,
  type FullView,
  formatLocation,
  type PanelReport,
  type PanelResult,
  type RefuteError,
  type ReportView,
  type ReviewFinding,
  renderJson,
  renderReport,
  skipPanel,
  standingObjections,
  viewReport,
} from '@refute/core';
import type { Redact } from '../step/log.js';
import type { Revision } from '../step/trigger.js';
import { withDismissalHelp } from './dismissal-help.js';
import { type Objection, objectionsOf, worstFirst } from './objections.js';
import type { Review } from './setup.js';

const OUTCOMES = { fail: 'refuted', pass: 'survived', 'no-verdict': 'inconclusive' } as const;

/** A review in every form that is published. Its text is untrusted, and holds no key. */
export interface Result {
  outcome: PanelReport['outcome'];
  headline: string;
  score: number;
  objections: Objection[];
  /** Only a review has them. */
  findings?: ReviewFinding[];
  /** Whether it is worth a first comment. */
  hasNews: boolean;
  memoryLine?: string;
  view: ReportView;
  files: DiffFile[];
  json: string;
  sarif(): string;
}

/** For a run that ended before any model was asked. */
export function unreviewed(outcome: 'skipped' | 'inconclusive', { code, message }: RefuteError): Review {
  return { report: { ...skipPanel({ targets: [] }), outcome, stopped: { code, message } }, files: [] };
}

/** Core's view names a part's strongest objection and tabulates the rest. Here the table is folded away. */
function panelView(report: PanelReport): FullView {
  const results = worstFirst(report);
  const view = viewReport({ ...report, results });
  if (results.length === 0 && report.stopped) {
    const text = `${report.outcome.toUpperCase()}: nothing was reviewed`;
    return {
      ...view,
      headline: { ...view.headline, text },
      head: [{ kind: 'heading', role: 'headline', level: 2, text }],
    };
  }
  const entries = view.sections
    .flatMap(({ entries }) => entries)
    .map((entry) => {
      const others = standingObjections((entry.source as PanelResult).votes)
        .slice(1)
        .map(({ lens, killShot, reasoning, citation }): Block => {
          const place = citation ? ` (${formatLocation(citation)})` : '';
          return { kind: 'text', label: `Also (${lens})`, text: `${killShot || reasoning}${place}` };
        });
      const blocks = entry.blocks.flatMap((block): Block[] =>
        block.role === 'votes'
          ? [...others, { kind: 'details', summary: 'Votes', blocks: [block] }]
          : [block],
      );
      return { ...entry, blocks };
    });
  return { ...view, sections: [{ entries }] };
}

function outcomeOf(report: Review['report'], { status }: ReportView): Result['outcome'] {
  if (report.command !== 'verify') return report.outcome;
  return report.pass === 'no' ? 'skipped' : OUTCOMES[status];
}

function viewOf(report: Review['report']): FullView {
  if (report.command === 'panel') return panelView(report);
  const view = viewReport(report);
  return report.command === 'review' ? withDismissalHelp(view, report.findings) : view;
}

export function describeReview(
  review: Review,
  revision: Revision | undefined,
  redact: Redact,
  notices: string[] = [],
): Result {
  const json = redact(renderJson(review.report));
  const report: Review['report'] = JSON.parse(json);
  const remarks: Block[] = JSON.parse(redact(JSON.stringify(review.remarks ?? [])));
  const view = viewOf(report);
  const notes = notices.map((text): Block => ({ kind: 'text', role: 'note', label: 'Note', text }));
  const commit: Block[] = revision ? [{ kind: 'text', label: 'Commit', text: revision.head }] : [];
  const objections = objectionsOf(report);
  const isReview = report.command === 'review';
  return {
    outcome: outcomeOf(report, view),
    headline: view.headline.text,
    score: (report.command === 'panel' && worstFirst(report)[0]?.score) || 0,
    objections,
    findings: isReview ? report.findings : undefined,
    // A review's comment holds its memory, so a clean one is posted too.
    hasNews: isReview || view.status !== 'pass' || objections.length > 0,
    memoryLine: review.memoryLine,
    view: { ...view, head: [...view.head, ...notes], foot: [...remarks, ...view.foot, ...commit] },
    files: review.files,
    json,
    // From the report itself, whose findings are the very objects in the source.
    sarif: () => redact(renderReport(review.report, 'sarif', review.sarifSource)),
  };
}
