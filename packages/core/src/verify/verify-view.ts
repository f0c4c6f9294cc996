import { proofBlocks } from '../proof/proof-view.js';
import { oneLine } from '../text.js';
import {
  citationBlocks,
  describeCounts,
  distinctProblems,
  findingsVerdict,
  summaryBlocks,
} from '../view/common-blocks.js';
import {
  type Block,
  type FullView,
  field,
  headlineBlock,
  type ReportEntry,
  type Wording,
} from '../view/view.js';
import { failsVerify, type VerifiedFinding, type VerifiedLead, type VerifyReport } from './verify-report.js';

const CONFIRMED_TAG = 'CONFIRMED-CROSS-MODEL';
const LOOKS = {
  'REFUTER-CONFIRMED': { outcome: 'confirmed', tone: 'bad', tag: CONFIRMED_TAG },
  'REFUTER-REFUTED': { outcome: 'refuted', tone: 'good', tag: undefined },
  'REFUTER-UNRESOLVED': { outcome: 'unresolved', tone: 'warning', tag: 'cross-model-unresolved' },
} as const;

const WORDS = {
  labelled: { examiner: 'Refuter', lead: 'Lead', refuted: 'Refuted by Refuter', leads: 'Unverified leads' },
  plain: {
    examiner: 'Examiner',
    lead: 'Noticed in passing',
    refuted: 'Ruled out',
    leads: 'Noticed in passing, not confirmed',
  },
};
const PLAIN_OUTCOMES: Record<string, string> = { refuted: 'ruled out', 'verified lead': 'newly found' };

const nameOutcome = (outcome: string, wording: Wording): string =>
  (wording === 'plain' && PLAIN_OUTCOMES[outcome]) || outcome;

export function verifyEntry(finding: VerifiedFinding, wording: Wording): ReportEntry {
  const { original_title: title, original_location, description, severity, rationale, citation } = finding;
  const { rule, proof } = finding;
  const { outcome, tone, tag: label } = LOOKS[finding.verdict];
  const plainTag = proof?.result === 'proved' ? 'proved' : nameOutcome(outcome, wording);
  const tag = wording === 'plain' ? plainTag : label;
  const reasoning: Block[] =
    outcome === 'refuted' && wording === 'labelled'
      ? [{ kind: 'verbatim', role: 'ruling', text: rationale }]
      : field('ruling', WORDS[wording].examiner, rationale);
  return {
    outcome,
    tone,
    title,
    source: finding,
    summary: oneLine(rationale, 300),
    blocks: [
      { kind: 'heading', role: 'headline', level: 3, text: title, tag, tone },
      ...field('location', 'Location', original_location),
      ...field('id', 'Rule', rule),
      ...field('severity', 'Severity', severity),
      ...field('explanation', 'Finding', description === title ? '' : description),
      ...reasoning,
      ...citationBlocks('Evidence', citation),
      ...proofBlocks(proof),
    ],
  };
}

function leadEntry(lead: VerifiedLead, wording: Wording): ReportEntry {
  const { title, location, description, verified, rationale } = lead;
  const tone = verified ? 'bad' : 'quiet';
  const tag = wording === 'plain' ? 'newly found' : 'VERIFIED-LEAD';
  return {
    outcome: verified ? 'verified lead' : 'lead',
    tone,
    title,
    source: lead,
    summary: oneLine(description, 300),
    blocks: [
      {
        kind: 'heading',
        role: 'headline',
        level: 3,
        text: title,
        tag: verified ? tag : undefined,
        tone,
      },
      ...field('location', 'Location', location),
      ...field('explanation', WORDS[wording].lead, description),
      ...field('ruling', 'Second pass', rationale),
    ],
  };
}

function verdictOf(
  report: VerifyReport,
  entries: readonly ReportEntry[],
  wording: Wording,
): Pick<FullView, 'status' | 'headline'> {
  const { pass, stopped, findings, leads, failOn } = report;
  const named = (outcome: string): string => nameOutcome(outcome, wording);
  const counts = describeCounts(
    entries.map(({ outcome }) => named(outcome)),
    ['confirmed', 'unresolved', 'refuted', 'verified lead'].map(named),
  );
  const proved = findings.filter(({ proof }) => proof?.result === 'proved').length;
  const failing = findings.filter((finding) => failsVerify(finding, failOn)).length;
  const belowBar = findings.filter((finding) => failsVerify(finding)).length - failing;
  const facts = [counts, proved > 0 && `${proved} proved`, belowBar > 0 && `${belowBar} below ${failOn}`];
  return findingsVerdict({
    unfinished: pass === 'skipped' || stopped !== undefined,
    standing: failing + leads.filter(({ verified }) => verified).length,
    belowBar,
    counts: facts.filter(Boolean).join('; '),
  });
}

function footBlocks(report: VerifyReport, wording: Wording): Block[] {
  const { model, notes, integrity } = report;
  const summary = summaryBlocks(report, model === 'n/a' ? [] : [model]);
  if (wording === 'plain') return summary;
  return [
    { kind: 'heading', role: 'integrity', level: 2, text: 'Review Integrity' },
    ...summary,
    ...field('note', 'Notes', notes.join(', '), 'warning'),
    { kind: 'text', role: 'integrity', text: integrity },
  ];
}

export function verifyView(report: VerifyReport, wording: Wording): FullView {
  const entries = [
    ...report.findings.map((finding) => verifyEntry(finding, wording)),
    ...report.leads.map((lead) => leadEntry(lead, wording)),
  ];
  const having = (...outcomes: string[]): ReportEntry[] =>
    entries.filter(({ outcome }) => outcomes.includes(outcome));
  const { status, headline } = verdictOf(report, entries, wording);
  return {
    status,
    problems: distinctProblems(
      report,
      report.findings.map(({ reduced, rationale }) => (reduced ? rationale : null)),
    ),
    headline,
    head: [headlineBlock(headline)],
    sections: [
      { title: 'Findings', entries: having('confirmed', 'unresolved', 'verified lead') },
      { title: WORDS[wording].refuted, entries: having('refuted') },
      { title: WORDS[wording].leads, entries: having('lead') },
    ],
    foot: footBlocks(report, wording),
  };
}
