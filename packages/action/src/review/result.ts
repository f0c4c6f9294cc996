import {
  type Block,
  type DiffFile,
  type FullView,
  formatLocation,
  type PanelReport,
  type PanelResult,
  type RefuteError,
  type ReportView,
  renderJson,
  renderReport,
  skipPanel,
  standingObjections,
  viewReport,
} from '@refute/core';
import type { Redact } from '../step/log.js';
import type { Revision } from '../step/trigger.js';
import { type Objection, objectionsOf, worstFirst } from './objections.js';
import type { Review } from './setup.js';

const OUTCOMES = { fail: 'refuted', pass: 'survived', 'no-verdict': 'inconclusive' } as const;

/** A review in every form that is published. Its text is untrusted, and holds no key. */
export interface Result {
  outcome: PanelReport['outcome'];
  headline: string;
  score: number;
  objections: Objection[];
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
  if (report.command === 'panel') return report.outcome;
  return report.pass === 'no' ? 'skipped' : OUTCOMES[status];
}

export function describeReview(review: Review, revision: Revision | undefined, redact: Redact): Result {
  const json = redact(renderJson(review.report));
  const report: Review['report'] = JSON.parse(json);
  const view = report.command === 'panel' ? panelView(report) : viewReport(report);
  const commit: Block[] = revision ? [{ kind: 'text', label: 'Commit', text: revision.head }] : [];
  return {
    outcome: outcomeOf(report, view),
    headline: view.headline.text,
    score: (report.command === 'panel' && worstFirst(report)[0]?.score) || 0,
    objections: objectionsOf(report),
    view: { ...view, foot: [...view.foot, ...commit] },
    files: review.files,
    json,
    // From the report itself, whose findings are the very objects in the source.
    sarif: () => redact(renderReport(review.report, 'sarif', review.sarifSource)),
  };
}
