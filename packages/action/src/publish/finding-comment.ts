import {
  type Block,
  clip,
  formatLocation,
  inertText,
  type ReportView,
  type ReviewFinding,
  renderMarkdown,
} from '@refute/core';

const MAX_TEXT_LENGTH = 2000;
const MAX_SUGGESTION_LENGTH = 6000;
/** The thread shows the place and its code already. */
const SHOWN_BY_GITHUB = ['location', 'code', 'id'];
const CLOSED_AS: Record<string, string> = { fixed: 'Fixed', dismissed: 'Dismissed', overruled: 'Ruled out' };

const clipped = (block: Block): Block =>
  block.kind === 'text' ? { ...block, text: clip(block.text, MAX_TEXT_LENGTH) } : block;

/** A suggestion is committed with one click, so it is offered only where it replaces the very line that was read. */
function suggestion({ replacement, excerpt, location }: ReviewFinding, lineText?: string): string[] {
  if (replacement === undefined || replacement.length > MAX_SUGGESTION_LENGTH) return [];
  const text = replacement.replaceAll('\r\n', '\n').replace(/\n$/, '');
  const fenced = renderMarkdown([{ kind: 'verbatim', text }]);
  // They differ where a secret was masked.
  const read = excerpt.find(({ kind, line }) => kind !== 'removed' && line === location.line);
  const fits = read !== undefined && read.text.trimEnd() === lineText?.trimEnd() && inertText(text) === text;
  return [fits ? fenced.replace(/^(`+)text/, '$1suggestion') : fenced];
}

/** A finding that stands. `lineText` is the new file's line that the comment is on, if that is the finding's. */
export function openComment(finding: ReviewFinding, view: ReportView, lineText?: string): string {
  const entry = view.sections.flatMap(({ entries }) => entries).find(({ source }) => source === finding);
  const blocks = (entry?.blocks ?? []).filter(({ role = '' }) => !SHOWN_BY_GITHUB.includes(role));
  return [
    renderMarkdown(blocks.filter(({ kind }) => kind !== 'details').map(clipped)),
    ...suggestion(finding, lineText),
    renderMarkdown(blocks.filter(({ kind }) => kind === 'details')),
  ].join('\n');
}

/** What a finding's comment becomes once it no longer stands. */
export function closedComment(finding: ReviewFinding, head: string): string {
  const { status, title, rationale, evidence, dismissal, trigger, explanation } = finding;
  const reason = dismissal?.reason ?? `${rationale}${evidence ? ` (${formatLocation(evidence)})` : ''}`;
  const said = [trigger, explanation].filter(Boolean).map((text) => clipped({ kind: 'text', text }));
  return renderMarkdown([
    { kind: 'heading', level: 3, text: `${CLOSED_AS[status]}: ${title}` },
    clipped({ kind: 'text', label: `As of ${head.slice(0, 7)}`, text: reason }),
    { kind: 'details', summary: 'The finding', blocks: said },
  ]);
}
