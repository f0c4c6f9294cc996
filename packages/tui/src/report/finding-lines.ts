// A review's finding: in the closing report, and in full in the browser.
import {
  type Block,
  type BlockRole,
  formatLocation,
  type ReportEntry,
  type ReviewFinding,
  type Tone,
} from '@refute/core';
import { type Room, sideBySide, spaced } from '../layout/parts.js';
import { fit, indent, widthOf, wrap } from '../layout/text.js';
import { bold, dim, mark, PAINT } from '../layout/theme.js';
import { findingLook } from '../rows/finding-look.js';
import { blockLines } from './block-lines.js';
import { excerptLines } from './excerpt-lines.js';

export interface ShownFinding {
  finding: ReviewFinding;
  /** Those of its entry. */
  blocks: readonly Block[];
  tone: Tone;
  age?: string;
}

/** From this width on, the code goes beside the explanation. */
const SIDE_BY_SIDE_WIDTH = 116;
/** In a pane shorter than this, less code is shown, so that the trigger and the fix are in view. */
const ROOMY_HEIGHT = 20;
/** The scrollback gets this much of a probe. */
const PROBE_LINES = 12;

export function findingOf({ source }: ReportEntry): ReviewFinding | undefined {
  return source && 'excerpt' in source && 'trigger' in source ? (source as ReviewFinding) : undefined;
}

function field(role: BlockRole, label: string, text: string | undefined, tone?: Tone): Block[] {
  return text ? [{ kind: 'text', role, label, text, tone }] : [];
}

function headLines({ finding, age, tone }: ShownFinding, width: number): string[] {
  const { title, location, severity, id } = finding;
  const { outcome } = findingLook(finding);
  const [first = '', ...rest] = wrap(title, width - 2).map((line) => bold(line));
  const facts = [outcome, age === 'open' ? 'still open' : age, severity, formatLocation(location), id];
  const [opening = '', ...more] = wrap(facts.filter(Boolean).join(' · '), width - 2);
  const status = PAINT[tone](opening.slice(0, outcome.length)) + opening.slice(outcome.length);
  return [`${mark(tone)} ${first}`, ...indent([...rest, status, ...more], '  ')];
}

function shortened(block: Block): Block[] {
  if (block.kind !== 'verbatim') return [block];
  const lines = block.text.split('\n');
  if (lines.length <= PROBE_LINES) return [block];
  const rest = `… ${lines.length - PROBE_LINES + 1} more lines`;
  return [{ ...block, text: [...lines.slice(0, PROBE_LINES - 1), rest].join('\n') }];
}

/** Why it does not stand, or why nobody knows, comes first. */
function explanationBlocks({ finding, blocks }: ShownFinding, inFull: boolean): Block[] {
  const { status, trigger, explanation, fix, replacement, rationale, evidence, dismissal, refuters } =
    finding;
  // What the probe showed, and then the probe itself.
  const proof = blocks.filter(({ role }) => role === 'proof');
  const probe = proof.slice(1);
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
    ...proof.slice(0, 1),
    ...field('explanation', 'Why', explanation),
    ...field('fix', 'Fix', fix, 'good'),
    ...(replacement ? [{ kind: 'verbatim', role: 'fix', text: replacement } as const] : []),
    ...(inFull ? probe : probe.flatMap(shortened)),
    ...(inFull && !isRulingNews ? ruling : []),
    ...(inFull ? field('note', 'Raised by', refuters.join(', '), 'quiet') : []),
  ];
}

/** One that stands, for the scrollback. */
export function findingLines(shown: ShownFinding, width: number): string[] {
  const explanation = blockLines(explanationBlocks(shown, false), width - 2);
  return spaced(headLines(shown, width), excerptLines(shown.finding, width), indent(explanation, '  '));
}

/** One that does not stand, with the reason. Its section says what became of it. */
export function fallenFindingLines(finding: ReviewFinding, width: number): string[] {
  const { title, location, dismissal, rationale } = finding;
  const sign = mark(findingLook(finding).tone);
  const name = fit(`${title} (${formatLocation(location)})`, width * 2);
  const reason = wrap(dismissal?.reason ?? rationale, width - 2, 2).map((line) => dim(line));
  const line = [name, ...reason].join('  ');
  if (widthOf(line) <= width - 2) return [`${sign} ${line}`];
  const [first = '', ...rest] = wrap(name, width - 2, 2);
  return [`${sign} ${first}`, ...indent([...rest, ...reason], '  ')];
}

/** All that is known of it: the code beside the explanation where there is room, and otherwise above it. */
export function findingDetail(shown: ShownFinding, { width, height }: Room): string[] {
  const head = headLines(shown, width);
  const explain = (room: number): string[] => blockLines(explanationBlocks(shown, true), room, true);
  if (width < SIDE_BY_SIDE_WIDTH) {
    const words = indent(explain(width - 2), '  ');
    if (height < ROOMY_HEIGHT) return [...head, ...excerptLines(shown.finding, width, 2), ...words];
    return spaced(head, excerptLines(shown.finding, width), words);
  }
  const half = Math.floor(width / 2);
  return spaced(head, sideBySide(excerptLines(shown.finding, half - 3), half, explain(width - half)));
}
