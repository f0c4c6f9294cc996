import { FINDING_SEVERITIES } from '../run/statements.js';
import type { Candidate } from './review-context.js';
import { FINDING_STATUSES, findingStands, type ReviewFinding } from './review-report.js';

/** Candidates with one cause, as one finding. */
export interface Twins {
  keys: string[];
  finding: ReviewFinding;
  /** Whether `finding.id` is that of the last review, and so is settled. */
  isCarried: boolean;
  /** Ids outside the candidates, which are those of dismissals, that the examiner took it for. */
  sameAs: string[];
}

const bySeverity = (a: ReviewFinding, b: ReviewFinding): number =>
  FINDING_SEVERITIES.indexOf(a.severity) - FINDING_SEVERITIES.indexOf(b.severity);

/** An unresolved finding ranks with the upheld: its harm is the same. */
const tier = (finding: ReviewFinding): number =>
  finding.status !== 'proved' && findingStands(finding) ? 1 : FINDING_STATUSES.indexOf(finding.status);

const byStatus = (a: ReviewFinding, b: ReviewFinding): number =>
  FINDING_STATUSES.indexOf(a.status) - FINDING_STATUSES.indexOf(b.status);

/** Proved first, then by severity, then confidence. Those that do not stand come last. */
export function byRank(a: ReviewFinding, b: ReviewFinding): number {
  const byTitle = Number(a.title > b.title) - Number(a.title < b.title);
  return tier(a) - tier(b) || bySeverity(a, b) || b.confidence - a.confidence || byStatus(a, b) || byTitle;
}

/** The strongest one's words, with every refuter and the strongest severity. */
function combine(group: readonly Candidate[]): ReviewFinding {
  const findings = group.map(({ finding }) => finding);
  const isStale = ({ carried }: Candidate): number => Number(carried === 'quote-gone');
  // The words of the last review stay, so that a reader knows the finding again.
  const isFresh = ({ carried }: Candidate): number => Number(carried === undefined);
  const [best] = group.toSorted(
    (a, b) =>
      byStatus(a.finding, b.finding) ||
      isStale(a) - isStale(b) ||
      isFresh(a) - isFresh(b) ||
      byRank(a.finding, b.finding),
  ) as [Candidate];
  const carried = best.carried ? best : group.find((candidate) => candidate.carried);
  // The examiner explains a cause once, and says little of its repeats.
  const [fullest] = findings
    .filter(({ status }) => status === best.finding.status)
    .sort((a, b) => b.rationale.length - a.rationale.length) as [ReviewFinding];
  return {
    ...best.finding,
    rationale: fullest.rationale,
    ...(carried && { id: carried.finding.id, new: false }),
    severity: (findings.toSorted(bySeverity)[0] as ReviewFinding).severity,
    confidence: Math.max(...findings.map(({ confidence }) => confidence)),
    fix: best.finding.fix || (findings.find(({ fix }) => fix)?.fix ?? ''),
    refuters: [...new Set(findings.flatMap(({ refuters }) => refuters))],
  };
}

function groupBy(candidates: readonly Candidate[], nameOf: (candidate: Candidate) => string): Candidate[][] {
  const groups = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const name = nameOf(candidate);
    groups.set(name, [...(groups.get(name) ?? []), candidate]);
  }
  return [...groups.values()];
}

/** Those with the same place and title need only one ruling. The first one's key stays. */
export function mergeRepeats(candidates: readonly Candidate[]): Candidate[] {
  const nameOf = ({ key, carried, finding: { location, title } }: Candidate): string =>
    carried === 'quote-gone' ? key : JSON.stringify([location, title.toLowerCase().replace(/\W+$/, '')]);
  return groupBy(candidates, nameOf).map((group) => ({
    ...(group[0] as Candidate),
    finding: combine(group),
    repeats: group.slice(1).map(({ key }) => key),
  }));
}

/** Joins all that `sameAs` links, in either direction and through any chain. */
export function mergeTwins(candidates: readonly Candidate[]): Twins[] {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    const parent = parents.get(key);
    return parent === undefined ? key : rootOf(parent);
  };
  for (const { key, sameAs } of candidates) {
    if (sameAs !== undefined && rootOf(key) !== rootOf(sameAs)) parents.set(rootOf(key), rootOf(sameAs));
  }
  const keys = new Set(candidates.map(({ key }) => key));
  return groupBy(candidates, ({ key }) => rootOf(key)).map((group) => ({
    keys: group.flatMap(({ key, repeats = [] }) => [key, ...repeats]),
    finding: combine(group),
    isCarried: group.some(({ carried }) => carried),
    sameAs: group.flatMap(({ sameAs }) => (sameAs === undefined || keys.has(sameAs) ? [] : [sameAs])),
  }));
}
