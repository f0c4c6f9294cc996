import { oneLine } from '../text.js';
import {
  citationBlocks,
  describeCounts,
  distinctProblems,
  findingsVerdict,
  summaryBlocks,
} from '../view/common-blocks.js';
import { type Block, type FullView, field, headlineBlock, type ReportEntry } from '../view/view.js';
import type { VerifiedFinding, VerifiedLead, VerifyReport } from './verify-report.js';

const CONFIRMED_TAG = 'CONFIRMED-CROSS-MODEL';
const LOOKS = {
  'REFUTER-CONFIRMED': { outcome: 'confirmed', tone: 'bad', tag: CONFIRMED_TAG },
  'REFUTER-REFUTED': { outcome: 'refuted', tone: 'good', tag: undefined },
  'REFUTER-UNRESOLVED': { outcome: 'unresolved', tone: 'warning', tag: 'cross-model-unresolved' },
} as const;

export function verifyEntry(finding: VerifiedFinding): ReportEntry {
  const { original_title: title, original_location, description, severity, rationale, citation } = finding;
  const { outcome, tone, tag } = LOOKS[finding.verdict];
  const reasoning: Block[] =
    outcome === 'refuted'
      ? [{ kind: 'verbatim', role: 'ruling', text: rationale }]
      : field('ruling', 'Refuter', rationale);
  return {
    outcome,
    tone,
    title,
    source: finding,
    summary: oneLine(rationale, 300),
    blocks: [
      { kind: 'heading', role: 'headline', level: 3, text: title, tag, tone },
      ...field('location', 'Location', original_location),
      ...field('severity', 'Severity', severity),
      ...field('explanation', 'Finding', description === title ? '' : description),
      ...reasoning,
      ...citationBlocks('Evidence', citation),
    ],
  };
}

function leadEntry(lead: VerifiedLead): ReportEntry {
  const { title, location, description, verified, rationale } = lead;
  const tone = verified ? 'bad' : 'quiet';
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
        tag: verified ? 'VERIFIED-LEAD' : undefined,
        tone,
      },
      ...field('location', 'Location', location),
      ...field('explanation', 'Lead', description),
      ...field('ruling', 'Second pass', rationale),
    ],
  };
}

export function verifyView(report: VerifyReport): FullView {
  const { pass, stopped, model, notes, integrity } = report;
  const entries = [...report.findings.map(verifyEntry), ...report.leads.map(leadEntry)];
  const having = (...outcomes: string[]): ReportEntry[] =>
    entries.filter(({ outcome }) => outcomes.includes(outcome));
  const standing = having('confirmed', 'unresolved', 'verified lead');
  const counts = describeCounts(
    entries.map(({ outcome }) => outcome),
    ['confirmed', 'unresolved', 'refuted', 'verified lead'],
  );
  const unfinished = pass === 'skipped' || stopped !== undefined;
  const { status, headline } = findingsVerdict({ unfinished, standing: standing.length, counts });
  return {
    status,
    problems: distinctProblems(
      report,
      report.findings.map(({ reduced, rationale }) => (reduced ? rationale : null)),
    ),
    headline,
    head: [headlineBlock(headline)],
    sections: [
      { title: 'Findings', entries: standing },
      { title: 'Refuted by Refuter', entries: having('refuted') },
      { title: 'Unverified leads', entries: having('lead') },
    ],
    foot: [
      { kind: 'heading', role: 'integrity', level: 2, text: 'Review Integrity' },
      ...summaryBlocks(report, model === 'n/a' ? [] : [model]),
      ...field('note', 'Notes', notes.join(', '), 'warning'),
      { kind: 'text', role: 'integrity', text: integrity },
    ],
  };
}
