import type { FileStat } from '../targets/diff/diff-file.js';
import { describePlace } from '../targets/target.js';
import { clip, count, oneLine } from '../text.js';
import { describeCounts, distinctProblems, omittedBlocks, summaryBlocks } from '../view/common-blocks.js';
import {
  type Block,
  type FullView,
  field,
  type Headline,
  headlineBlock,
  type ReportEntry,
  type Tone,
} from '../view/view.js';
import type {
  AdversarializeReport,
  CheckResult,
  Extra,
  JudgedFinding,
  Work,
} from './adversarialize-report.js';

const MAX_PATCH_LENGTH = 30_000;
const TONES = { accepted: 'bad', question: 'warning', unresolved: 'warning', rejected: 'quiet' } as const;
const OUTCOMES = {
  done: ['pass', 'DONE', 'good'],
  'check-failed': ['fail', 'CHECK FAILS', 'bad'],
  failed: ['no-verdict', 'UNFINISHED', 'warning'],
} as const;
const FATES = {
  withdrawn: 'withdrawn by the reconciler',
  reverted: 'reverted by refute',
  kept: 'still in the patch',
};

const verbatim = (text: string): Block[] =>
  text.trim() ? [{ kind: 'verbatim', role: 'code', text: text.trimEnd() }] : [];

function describeFiles(files: readonly FileStat[]): string {
  return files.map(({ path, added, removed }) => `${path} (+${added} -${removed})`).join(', ') || 'no file';
}

function entry(outcome: string, tone: Tone, title: string, summary: string, blocks: Block[]): ReportEntry {
  const heading: Block = { kind: 'heading', role: 'headline', level: 3, text: `${outcome}: ${title}`, tone };
  return { outcome, tone, title, summary: oneLine(summary, 300), blocks: [heading, ...blocks] };
}

function workEntry(role: string, { report, files }: Work): ReportEntry {
  return entry(role, 'quiet', `changed ${oneLine(describeFiles(files), 300)}`, report, verbatim(report));
}

function findingEntry({ id, location, problem, fix, ruling, reason }: JudgedFinding): ReportEntry {
  const title = oneLine(problem, 120);
  return entry(ruling, TONES[ruling], `${id} ${title}`, reason, [
    ...field('location', 'Location', describePlace(location, undefined)),
    ...field('explanation', 'Problem', title === problem ? '' : problem),
    ...field('fix', 'Suggested fix', fix),
    ...field('ruling', 'Judge', reason),
  ]);
}

function extraEntry({ path, diff, reason, fate }: Extra): ReportEntry {
  const tone = fate === 'kept' ? 'warning' : 'quiet';
  return entry('extra', tone, `${path}, ${FATES[fate]}`, reason, [
    ...field('ruling', 'Judge', reason),
    ...verbatim(diff),
  ]);
}

function checkEntry({ after, command, exitCode, output }: CheckResult): ReportEntry {
  const title = `${command}, after the ${after}`;
  if (exitCode === 0) return entry('passed', 'good', title, '', []);
  return entry('failed', 'bad', title, `Exit code ${exitCode ?? 'none'}`, verbatim(output));
}

function describeResult({ patch, findings, reviewed }: AdversarializeReport): string {
  const rulings = findings.map(({ ruling }) => ruling);
  const found = findings.length > 0 && `findings: ${describeCounts(rulings, Object.keys(TONES))}`;
  const review = reviewed ? found || 'no findings' : `not ${found ? `fully reviewed; ${found}` : 'reviewed'}`;
  return `${count(patch.files.length, 'file')} changed; ${review}`;
}

/** What the reader must not miss, even in a run that is done. */
function warningsOf({ notes, worker, reconciler }: AdversarializeReport): string[] {
  const unmended = worker?.files.length && reconciler?.files.length === 0;
  return unmended ? [...notes, 'The reconciler changed no file, so the accepted findings stand.'] : notes;
}

function patchBlocks({ patch: { files, file, applied } }: AdversarializeReport): Block[] {
  if (files.length === 0) return [];
  const cure = file ? " To take it, run git apply on the patch in the repository's top folder." : '';
  return [
    ...field('changes', 'Changes', describeFiles(files)),
    ...field('patch', 'Patch', file),
    ...field('note', 'Applied', applied ? 'yes' : `no, your files are as they were.${cure}`),
  ];
}

/** The run as one target. */
export function adversarializeEntry(report: AdversarializeReport): ReportEntry {
  const { outcome, task, error } = report;
  const summary = error ?? describeResult(report);
  return entry(outcome, OUTCOMES[outcome][2], oneLine(task, 200), summary, patchBlocks(report));
}

export function adversarializeView(report: AdversarializeReport): FullView {
  const { worker, findings, reconciler, checks, patch, error } = report;
  const [status, verdict, tone] = OUTCOMES[report.outcome];
  const warnings = warningsOf(report);
  const isOpen = warnings.length > 0 || findings.some(({ ruling }) => TONES[ruling] === 'warning');
  const text = `${verdict}: ${describeResult(report)}`;
  const headline: Headline = { text, tone: isOpen && tone === 'good' ? 'warning' : tone };
  const shown = verbatim(clip(patch.text, MAX_PATCH_LENGTH));
  const folded: Block[] = patch.text
    ? [{ kind: 'details', role: 'changes', summary: 'The patch', blocks: shown }]
    : [];
  const entriesOf = (areQuestions: boolean): ReportEntry[] =>
    findings.filter(({ ruling }) => (ruling === 'question') === areQuestions).map(findingEntry);
  return {
    status,
    problems: distinctProblems(report, [error]),
    headline,
    head: [
      headlineBlock(headline),
      ...field('target', 'Task', oneLine(report.task, 300)),
      ...field('error', 'Error', error, 'bad'),
      ...warnings.flatMap((warning) => field('note', 'Note', warning, 'warning')),
      ...patchBlocks(report),
    ],
    sections: [
      { title: 'Work', entries: worker ? [workEntry('worker', worker)] : [] },
      { title: 'Findings', entries: entriesOf(false) },
      { title: 'Questions for you', entries: entriesOf(true) },
      {
        title: 'Reconciliation',
        entries: reconciler
          ? [workEntry('reconciler', reconciler), ...reconciler.extras.map(extraEntry)]
          : [],
      },
      { title: 'Checks', entries: checks.map(checkEntry) },
    ],
    foot: [
      ...omittedBlocks(report.omitted),
      // A patch that could not be saved has no other way to the reader.
      ...(patch.file ? folded : verbatim(patch.text)),
      ...summaryBlocks(report, Object.values(report.models)),
    ],
  };
}
