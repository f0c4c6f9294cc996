import { FINDING_SEVERITIES, type FindingSeverity, isAtLeast } from '../run/statements.js';

const TOOLS_WORDS: Record<FindingSeverity, RegExp> = {
  fatal: /^(?:fatal|critical|blocker|p0)$/i,
  major: /^(?:error|high|major|must|p1)$/i,
  minor:
    /^(?:warn(?:ing)?|medium|moderate|low|minor|info(?:rmation(?:al)?)?|note|notice|hint|style|nit|suggestion|p[23])$/i,
};

/** Whether a tool's severity reaches the bar. One that is missing or unknown does, and with no bar all do. */
export function reachesBar(severity: string | undefined, bar: FindingSeverity | undefined): boolean {
  const known = FINDING_SEVERITIES.find((level) => TOOLS_WORDS[level].test(severity?.trim() ?? ''));
  return !bar || !known || isAtLeast(known, bar);
}
