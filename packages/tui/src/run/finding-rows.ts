// The findings of a review that is under way: a line each, and one more for each try of a probe.
import { findingStands, formatLocation } from '@refute/core';
import type { Room } from '../layout/parts.js';
import { cell, fit, fitEnd, widest } from '../layout/text.js';
import { accent, dim, mark, PAINT, spinner } from '../layout/theme.js';
import { findingLook } from '../rows/finding-look.js';
import { type LiveFinding, PROBE_SIDES } from './review-progress.js';

const STATUS_WIDTH = 'unresolved'.length;
/** Narrower than this, a row has room for neither severity nor place. */
const WIDE = 64;
const MAX_VALUE_WIDTH = 24;

const isBeingProved = ({ tries, proof }: LiveFinding): boolean => tries.size > 0 && !proof;
const hasFallen = ({ ruled }: LiveFinding): boolean => ruled !== undefined && !findingStands(ruled);

function headLine(finding: LiveFinding, placeWidth: number, width: number): string {
  const { title, severity, location, ruled, carried } = finding;
  const look = ruled && findingLook(ruled);
  const status = look
    ? `${mark(look.tone)} ${PAINT[look.tone](cell(look.outcome, STATUS_WIDTH))}`
    : accent(`○ ${cell(carried ? 'rechecking' : 'raised', STATUS_WIDTH)}`);
  const paint = hasFallen(finding) ? dim : String;
  const room = width - STATUS_WIDTH - 3;
  if (width < WIDE) return `${status} ${paint(fit(title, room))}`;
  const place = dim(fitEnd(formatLocation(location), placeWidth));
  return `${status} ${dim(cell(severity, 5))}  ${paint(cell(title, room - placeWidth - 9))}  ${place}`;
}

function tryLines(finding: LiveFinding, width: number, now: number): string[] {
  const { tries, proof } = finding;
  const last = Math.max(...tries.keys());
  const lines = [...tries].map(([number, sides]) => {
    const parts = [...sides.values()].map((run) => {
      if (run.type === 'probe-start') return `${PROBE_SIDES[run.side]}: running ${run.command}`;
      return `${PROBE_SIDES[run.side]}: ${run.limit ?? fit(run.observed ?? 'no result', MAX_VALUE_WIDTH)}`;
    });
    const sign = number === last && isBeingProved(finding) ? spinner(now) : dim('↳');
    return `  ${sign} ${dim(fit(`try ${number} · ${parts.join(' · ')}`, width - 4))}`;
  });
  if (!proof || proof.result === 'proved') return lines;
  return [...lines, `  ${dim(`↳ ${fit(`not proved: ${proof.reason}`, width - 4)}`)}`];
}

/** Where room is short, finished tries go first, and then the findings that have fallen. */
export function findingRows(
  findings: readonly LiveFinding[],
  { width, height }: Room,
  now: number,
): string[] {
  const urgency = (finding: LiveFinding): number => (isBeingProved(finding) ? 0 : hasFallen(finding) ? 2 : 1);
  const layOut = (shown: readonly LiveFinding[], withTries: (finding: LiveFinding) => boolean): string[] => {
    const places = shown.map(({ location }) => formatLocation(location));
    const placeWidth = Math.min(widest(places), Math.floor(width / 4));
    return shown.flatMap((finding) => [
      headLine(finding, placeWidth, width),
      ...(withTries(finding) ? tryLines(finding, width, now) : []),
    ]);
  };
  if (findings.length <= height) {
    const whole = layOut(findings, () => true);
    if (whole.length <= height) return whole;
    const shorter = layOut(findings, isBeingProved);
    if (shorter.length <= height) return shorter;
  }
  let room = height - 1;
  const kept = findings
    .toSorted((a, b) => urgency(a) - urgency(b))
    .filter((finding) => {
      room -= 1 + (isBeingProved(finding) ? finding.tries.size : 0);
      return room >= 0;
    });
  return [...layOut(kept, isBeingProved), dim(`  and ${findings.length - kept.length} more`)];
}
