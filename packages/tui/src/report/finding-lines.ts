// A review's finding: in the closing report, and in full in the browser.
import {
  type Block,
  type BlockRole,
  formatLocation,
  type ReportEntry,
  type ReviewFinding,
  type Tone,
} from '@refute/core';
import { sideBySide, spaced } from '../layout/parts.js';
import { indent, wrap } from '../layout/text.js';
import { bold, dim, mark, PAINT } from '../layout/theme.js';
import { findingLook } from '../rows/finding-look.js';
import { blockLines } from './block-lines.js';
import { excerptLines } from './excerpt-lines.js';

export interface ShownFinding {
  finding: ReviewFinding;
  /** Those of its entry. */
  blocks: readonly Block[];
  age?: string;
}

/** From this width on, the code goes beside the explanation. */
const SIDE_BY_SIDE_WIDTH = 116;

export function findingOf({ source }: ReportEntry): ReviewFinding | undefined {
  return source && 'excerpt' in source && 'trigger' in source ? (source as ReviewFinding) : undefined;
}

function field(role: BlockRole, label: string, text: string | undefined, tone?: Tone): Block[] {
  return text ? [{ kind: 'text', role, label, text, tone }] : [];
}

function headLines({ finding, age }: ShownFinding, width: number): string[] {
  const { title, location, severity, id } = finding;
  const { outcome, tone } = findingLook(finding);
  const [first = '', ...rest] = wrap(title, width - 2).map((line) => bold(line));
  const facts = [outcome, age === 'open' ? 'still open' : age, severity, formatLocation(location), id];
  const [opening = '', ...more] = wrap(facts.filter(Boolean).join(' · '), width - 2);
  const status = PAINT[tone](opening.slice(0, outcome.length)) + opening.slice(outcome.length);
  return [`${mark(tone)} ${first}`, ...indent([...rest, status, ...more], '  ')];
}

/** Why it does not stand, or why nobody knows, comes first. */
function explanationBlocks({ finding, blocks }: ShownFinding, inFull: boolean): Block[] {
  const { status, trigger, explanation, fix, replacement, rationale, evidence, dismissal, refuters } =
    finding;
  const isRulingNews = status === 'overruled' || status === 'fixed' || status === 'unresolved';
  const ruling = [
    ...field('ruling', 'Examiner', rationale),
    ...field('citation', 'Cites', evidence && formatLocation(evidence)),
    ...(evidence ? [{ kind: 'verbatim', role: 'citation', text: evidence.quote } as const] : []),
  ];
  return [
    ...field('reason', 'Dismissed', dismissal?.reason),
    ...(isRulingNews ? ruling : []),
    ...field('trigger', 'Trigger', trigger),
    ...field('explanation', 'Why', explanation),
    ...field('fix', 'Fix', fix, 'good'),
    ...(replacement ? [{ kind: 'verbatim', role: 'fix', text: replacement } as const] : []),
    ...(inFull && !isRulingNews ? ruling : []),
    ...(inFull ? field('note', 'Raised by', refuters.join(', '), 'quiet') : []),
    ...blocks.filter(({ role }) => role === 'proof'),
  ];
}

/** One that stands, for the scrollback. */
export function findingLines(shown: ShownFinding, width: number): string[] {
  const explanation = blockLines(explanationBlocks(shown, false), width - 2);
  return spaced(headLines(shown, width), excerptLines(shown.finding, width), indent(explanation, '  '));
}

/** One that does not stand, with the reason. */
export function fallenFindingLines(finding: ReviewFinding, width: number): string[] {
  const { title, location, dismissal, rationale } = finding;
  const { outcome, tone } = findingLook(finding);
  const [first = '', ...rest] = wrap(`${title} (${formatLocation(location)})`, width - outcome.length - 4, 2);
  const reason = wrap(dismissal?.reason ?? rationale, width - 2, 2).map((line) => dim(line));
  return [`${mark(tone)} ${PAINT[tone](outcome)}  ${first}`, ...indent([...rest, ...reason], '  ')];
}

/** All that is known of it: the code beside the explanation where there is room, and otherwise above it. */
export function findingDetail(shown: ShownFinding, width: number): string[] {
  const head = headLines(shown, width);
  const explain = (room: number): string[] => blockLines(explanationBlocks(shown, true), room, true);
  if (width < SIDE_BY_SIDE_WIDTH)
    return [...head, ...spaced(excerptLines(shown.finding, width), indent(explain(width - 2), '  '))];
  const half = Math.floor(width / 2);
  return spaced(head, sideBySide(excerptLines(shown.finding, half - 3), half, explain(width - half)));
}
