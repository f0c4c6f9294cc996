import { proofBlocks } from '../proof/proof-view.js';
import { explainUnread, isUnread } from '../targets/diff/diff-file.js';
import { formatLocation } from '../targets/target.js';
import { count, oneLine } from '../text.js';
import { distinctProblems, omittedBlocks, summaryBlocks } from '../view/common-blocks.js';
import {
  type Block,
  type FullView,
  field,
  type Headline,
  headlineBlock,
  type ReportEntry,
  type Tone,
} from '../view/view.js';
import {
  failsReview,
  findingStands,
  type ReviewFinding,
  type ReviewReport,
  type UnheardObjection,
} from './review-report.js';

const OUTCOMES = {
  refuted: ['fail', 'bad'],
  survived: ['pass', 'good'],
  inconclusive: ['no-verdict', 'warning'],
  skipped: ['pass', 'quiet'],
} as const;
const MARKERS = { added: '+', removed: '-', context: ' ' };
const SECTIONS = [
  ['Dismissed', 'dismissed'],
  ['Fixed', 'fixed'],
  ['Ruled out', 'overruled'],
] as const;

const counted = (amount: number, words: string): string[] => (amount > 0 ? [`${amount} ${words}`] : []);

function describeGaps({ refuters, unheard, omitted }: ReviewReport): string[] {
  const failed = refuters.filter(({ error }) => error !== null).length;
  const unread = omitted.filter(isUnread).length;
  return [
    ...(failed > 0 ? [`${count(failed, 'refuter')} did not finish`] : []),
    ...(unheard.length > 0 ? [`${count(unheard.length, 'objection')} unheard`] : []),
    ...(unread > 0 ? [`${count(unread, 'file')} left unread`] : []),
  ];
}

/** "3 problems, 1 proved; 2 ruled out", or after an earlier review "1 new, 2 still open, 1 fixed". */
function headlineOf(report: ReviewReport): Headline {
  const { outcome, findings, remembered, failOn } = report;
  const having = (status: ReviewFinding['status']): number =>
    findings.filter((each) => each.status === status).length;
  const standing = findings.filter(findingStands);
  const fresh = standing.filter((finding) => finding.new).length;
  const problems = remembered
    ? [
        ...counted(fresh, 'new'),
        ...counted(standing.length - fresh, 'still open'),
        ...counted(having('fixed'), 'fixed'),
      ]
    : [...(standing.length > 0 ? [count(standing.length, 'problem')] : [])];
  const none = {
    skipped: 'nothing to review',
    inconclusive: 'not fully reviewed',
    survived: 'no problem found',
    refuted: '',
  };
  const below =
    outcome === 'survived' && standing.length > 0
      ? [`none ${failOn}${failOn === 'fatal' ? '' : ' or worse'}`]
      : [];
  const facts = [
    [
      ...problems,
      ...counted(having('proved'), 'proved'),
      ...counted(having('unresolved'), 'not settled'),
      ...below,
    ].join(', ') || none[outcome],
    ...counted(having('dismissed'), 'dismissed'),
    ...counted(having('overruled'), 'ruled out'),
    ...describeGaps(report),
  ];
  return { text: `${outcome.toUpperCase()}: ${facts.join('; ')}`, tone: OUTCOMES[outcome][1] };
}

function describeWhere({ location, quoteIn }: ReviewFinding): string {
  return `${formatLocation(location)}${quoteIn === 'removed' ? ' (removed code)' : ''}`;
}

function excerptBlocks({ excerpt, location, quoteIn, quote }: ReviewFinding): Block[] {
  const width = String(Math.max(0, ...excerpt.map(({ line }) => line))).length;
  const rows = excerpt.map(({ kind, line, text }) => {
    const isRemoved = kind === 'removed';
    const isCited =
      quoteIn === 'removed'
        ? isRemoved && text.trim() !== '' && quote.includes(text.trim())
        : !isRemoved && line === location.line;
    return `${isCited ? '>' : ' '} ${(isRemoved ? '' : String(line)).padStart(width)} ${MARKERS[kind]} ${text}`.trimEnd();
  });
  return rows.length > 0 ? [{ kind: 'verbatim', role: 'code', text: rows.join('\n') }] : [];
}

function standingEntry(finding: ReviewFinding, report: ReviewReport): ReportEntry {
  const { id, title, severity, status, trigger, explanation, fix, rationale, proof } = finding;
  const tone: Tone = failsReview(finding, report.failOn) ? 'bad' : 'warning';
  const age = report.remembered && (finding.new ? 'new' : 'still open');
  const tags = [severity, status !== 'upheld' && status, age].filter(Boolean).join(', ');
  return {
    outcome: status,
    tone,
    title,
    summary: oneLine(trigger || explanation, 300),
    source: finding,
    blocks: [
      { kind: 'heading', role: 'headline', level: 3, text: `${title} (${tags})`, tone },
      ...field('location', 'At', describeWhere(finding)),
      ...excerptBlocks(finding),
      ...field('trigger', 'Trigger', trigger),
      ...field('explanation', 'Why', explanation),
      ...field('ruling', status === 'unresolved' ? 'Not settled' : 'Checked', rationale, 'quiet'),
      ...field('fix', 'Fix', fix),
      ...proofBlocks(proof),
      ...field('id', 'Id', id, 'quiet'),
    ],
  };
}

/** One line, with the reason. */
function fallenEntry(finding: ReviewFinding): ReportEntry {
  const { title, status, rationale, evidence, dismissal } = finding;
  const reason = dismissal?.reason ?? `${rationale}${evidence ? ` (${formatLocation(evidence)})` : ''}`;
  const tone = status === 'fixed' ? 'good' : 'quiet';
  const blocks = field(
    'ruling',
    `${title} (${describeWhere(finding)})`,
    oneLine(reason, 600) || status,
    tone,
  );
  return { outcome: status, tone, title, summary: oneLine(reason, 300), source: finding, blocks };
}

function unheardEntry(objection: UnheardObjection): ReportEntry {
  const { title, severity, explanation, citation } = objection;
  const summary = `It quotes code that is not ${citation?.file ? `in ${citation.file}` : 'there'}, so nobody ruled on it.`;
  const blocks = field('objection', `${title} (${severity})`, `${explanation} ${summary}`, 'warning');
  return { outcome: 'unheard', tone: 'warning', title, summary, source: objection, blocks };
}

/** What kept any of the review from being done. */
export function reviewProblems({ refuters, findings, unheard, omitted }: ReviewReport): string[] {
  const namesByError = new Map<string, Set<string>>();
  for (const { name, model, error } of refuters) {
    if (error !== null)
      namesByError.set(
        error,
        (namesByError.get(error) ?? new Set()).add(`${name}${model && ` on ${model}`}`),
      );
  }
  return [
    ...[...namesByError].map(([error, names]) => `${[...names].join(', ')} did not finish: ${error}`),
    ...new Set(findings.flatMap(({ unexamined, rationale }) => (unexamined && rationale) || [])),
    ...(unheard.length > 0
      ? [`${count(unheard.length, 'objection')} went unheard, for quoting code that is not there.`]
      : []),
    ...explainUnread(omitted),
  ];
}

function describeFiles({ files }: ReviewReport): string {
  const having = (read: string): number => files.filter((file) => file.read === read).length;
  const parts = [
    `${count(having('now'), 'file')} read`,
    ...counted(having('earlier'), 'unchanged since the last review'),
    ...counted(having('no'), 'not read in full'),
  ];
  return files.length > 0 ? parts.join(', ') : '';
}

/** The review as one target. */
export function reviewEntry(report: ReviewReport): ReportEntry {
  const { text, tone } = headlineOf(report);
  return { outcome: report.outcome, tone, title: report.title || 'The change', summary: text, blocks: [] };
}

export function reviewView(report: ReviewReport): FullView {
  const { findings, refuters, examiner, notes, title } = report;
  const headline = headlineOf(report);
  const problems = reviewProblems(report);
  return {
    status: OUTCOMES[report.outcome][0],
    problems: distinctProblems(report, problems),
    headline,
    head: [
      headlineBlock(headline),
      ...field('target', 'Change', [title, describeFiles(report)].filter(Boolean).join('; '), 'quiet'),
      ...(report.stopped ? [] : distinctProblems(report, problems)).flatMap((problem) =>
        field('error', 'Not done', problem, 'warning'),
      ),
      ...notes.flatMap((note) => field('note', 'Note', note, 'warning')),
    ],
    sections: [
      {
        title: 'Problems',
        entries: findings.filter(findingStands).map((finding) => standingEntry(finding, report)),
      },
      { title: 'Unheard', entries: report.unheard.map(unheardEntry) },
      ...SECTIONS.map(([name, status]) => ({
        title: name,
        entries: findings.filter((finding) => finding.status === status).map(fallenEntry),
      })),
    ],
    foot: [
      ...omittedBlocks(report.omitted),
      ...summaryBlocks(report, [...refuters.map(({ model }) => model), examiner ?? '']),
    ],
  };
}
