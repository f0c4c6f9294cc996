import { oneLine } from '../text.js';
import {
  citationBlocks,
  describeCounts,
  distinctProblems,
  findingsVerdict,
  summaryBlocks,
} from '../view/common-blocks.js';
import { type Block, field, type ReportEntry, type ReportView } from '../view/view.js';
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
    outcome === 'refuted' ? [{ kind: 'verbatim', text: rationale }] : field('Refuter', rationale);
  return {
    outcome,
    tone,
    title,
    summary: oneLine(rationale, 300),
    blocks: [
      { kind: 'heading', level: 3, text: title, tag, tone },
      ...field('Location', original_location),
      ...field('Severity', severity),
      ...field('Finding', description === title ? '' : description),
      ...reasoning,
      ...citationBlocks('Evidence', citation),
    ],
  };
}

function leadEntry({ title, location, description, verified, rationale }: VerifiedLead): ReportEntry {
  const tone = verified ? 'bad' : 'quiet';
  return {
    outcome: verified ? 'verified lead' : 'lead',
    tone,
    title,
    summary: oneLine(description, 300),
    blocks: [
      { kind: 'heading', level: 3, text: title, tag: verified ? 'VERIFIED-LEAD' : undefined, tone },
      ...field('Location', location),
      ...field('Lead', description),
      ...field('Second pass', rationale),
    ],
  };
}

export function verifyView(report: VerifyReport): ReportView {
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
  const { status, heading } = findingsVerdict({ unfinished, standing: standing.length, counts });
  return {
    status,
    problems: distinctProblems(
      report,
      report.findings.map(({ reduced, rationale }) => (reduced ? rationale : null)),
    ),
    head: [heading],
    sections: [
      { title: 'Findings', entries: standing },
      { title: 'Refuted by Refuter', entries: having('refuted') },
      { title: 'Unverified leads', entries: having('lead') },
    ],
    foot: [
      { kind: 'heading', level: 2, text: 'Review Integrity' },
      ...summaryBlocks(report, model === 'n/a' ? [] : [model]),
      ...field('Notes', notes.join(', '), 'warning'),
      { kind: 'text', text: integrity },
    ],
  };
}
