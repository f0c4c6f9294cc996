import {
  type Block,
  clip,
  dismissalOf,
  type FullView,
  findingStands,
  type ReviewFinding,
} from '@refute/core';
import { DISMISSALS_FILE, dismissalLine } from '@refute/jobs';

const MAX_QUOTE_LENGTH = 2000;

function howToDismiss(finding: ReviewFinding): Block {
  const command = `refute dismiss ${finding.id} --reason "WHY"`;
  const entry = { ...dismissalOf(finding, 'WHY'), quote: clip(finding.quote, MAX_QUOTE_LENGTH) };
  return {
    kind: 'details',
    summary: 'To dismiss this',
    blocks: [
      { kind: 'text', text: `Add this line to \`${DISMISSALS_FILE}\` with your reason, and push:` },
      { kind: 'verbatim', text: dismissalLine(entry) },
      { kind: 'text', text: `Where \`refute review\` has found it too, \`${command}\` adds the line.` },
    ],
  };
}

/** Each finding that stands says how to dismiss it, in the summary too: one outside the diff has no other comment. */
export function withDismissalHelp(view: FullView, findings: ReviewFinding[]): FullView {
  const standing = new Map<unknown, ReviewFinding>(
    findings.filter(findingStands).map((each) => [each, each]),
  );
  const sections = view.sections.map((section) => ({
    ...section,
    entries: section.entries.map((entry) => {
      const finding = standing.get(entry.source);
      return finding ? { ...entry, blocks: [...entry.blocks, howToDismiss(finding)] } : entry;
    }),
  }));
  return { ...view, sections };
}
