import type { CommitItem } from '../items/commit-items.js';
import type { HistoryResult, Mark, StandingFinding } from './history-format.js';

const NEAR_LINES = 5;
const TOP = 3;

function isNear({ file, line }: StandingFinding, item: CommitItem): boolean {
  if (file !== item.file?.replaceAll('\\', '/').replace(/^\.\//, '')) return false;
  if (!item.lines?.length) return true;
  return line !== null && item.lines.some((mended) => Math.abs(mended - line) <= NEAR_LINES);
}

/** How many findings only repeat another. Two that name each other are one twin. */
export function countTwins(marks: ReadonlyArray<Pick<Mark, 'sameAs'>>): number {
  let groups = marks.map((_, index) => index);
  for (const [index, { sameAs }] of marks.entries()) {
    const [merged, kept] = [groups[index], groups[sameAs ?? index]];
    groups = groups.map((group) => (group === merged ? (kept ?? group) : group));
  }
  return marks.length - new Set(groups).size;
}

/** Each is null where it does not apply: to this label, or without a judge. */
export interface ChangeScore {
  recall: boolean | null;
  topThree: boolean | null;
  /** Found by place, where a judge decides `recall`. */
  nearLines: boolean | null;
  falseAlarm: boolean | null;
  findings: number;
  blocking: number;
  twins: number | null;
  falseBlocking: number | null;
  proved: number;
  tokens: number;
  freshTokens: number;
  seconds: number | null;
  costUsd: number | null;
}

export function scoreChange(item: CommitItem, result: HistoryResult): ChangeScore {
  const { findings, usage, latencyMs } = result;
  const marks = result.judgement?.marks;
  const isFlawed = item.label === 'flawed';
  // The position of the finding that is the bug, or -1.
  const byPlace = isFlawed && item.file ? findings.findIndex((finding) => isNear(finding, item)) : null;
  const byJudge = isFlawed && item.bug && marks ? marks.findIndex(({ isBug }) => isBug) : null;
  const rank = byJudge ?? byPlace;
  const blocking = findings.filter(({ blocks }) => blocks);
  return {
    recall: rank === null ? null : rank >= 0,
    topThree: rank === null ? null : rank >= 0 && rank < TOP,
    nearLines: marks && byPlace !== null ? byPlace >= 0 : null,
    falseAlarm: isFlawed ? null : blocking.length > 0,
    findings: findings.length,
    blocking: blocking.length,
    twins: marks ? countTwins(marks) : null,
    falseBlocking: marks
      ? marks.filter(({ isFalse }, index) => isFalse && findings[index]?.blocks).length
      : null,
    proved: blocking.filter(({ proved }) => proved).length,
    tokens: usage.promptTokens + usage.completionTokens,
    freshTokens: result.freshTokens,
    seconds: latencyMs === null ? null : latencyMs / 1000,
    costUsd: usage.costUsd ?? null,
  };
}
