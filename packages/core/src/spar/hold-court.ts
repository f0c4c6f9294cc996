import { CONFIDENCE_LABELS } from '../targets/findings/finding.js';
import type { Case, Debate } from './case.js';
import { debateRound } from './debate-round.js';
import type { SparRound } from './spar-report.js';

const QUIET_ROUNDS_TO_REST = 2;
const FAILURES_TO_GIVE_UP = 3;
/** How many findings the synthesis picks the next one from; all of a long list would swamp its prompt. */
const MAX_CANDIDATES = 20;

export interface CourtRecord {
  rounds: SparRound[];
  stable: boolean;
}

/** Room for every finding, a second look at each, and the stability rounds. */
const defaultMaxRounds = (findings: number): number => 2 * findings + 2 * QUIET_ROUNDS_TO_REST;

const confidenceRank = ({ current }: Case): number => CONFIDENCE_LABELS.indexOf(current.confidence);

/** Debates the cases, the most confident first, until they come to rest. It records the outcome on each. */
export async function holdCourt(
  debate: Debate,
  cases: readonly Case[],
  maxRounds: number = defaultMaxRounds(cases.length),
): Promise<CourtRecord> {
  // Both keep their order of insertion, so moving a case to the end gives the others their turn.
  const standing = new Set(cases.toSorted((a, b) => confidenceRank(a) - confidenceRank(b)));
  const unheard = new Set(standing);
  const rounds: SparRound[] = [];
  let suggested: Case | undefined;
  let quietRounds = 0;
  let failures = 0;

  while (standing.size > 0 && quietRounds < QUIET_ROUNDS_TO_REST) {
    if (rounds.length >= maxRounds || failures >= FAILURES_TO_GIVE_UP) return { rounds, stable: false };
    const candidates: Case[] = [];
    for (const candidate of standing) if (candidates.push(candidate) >= MAX_CANDIDATES) break;
    const [waiting] = unheard;
    const subject = waiting ?? suggested ?? (candidates[0] as Case);
    if (subject.rounds.length === 0) {
      debate.run.emit({ type: 'target-start', target: subject.index, title: subject.filed.title });
    }

    const { round, revised, next } = await debateRound(debate, subject, {
      number: rounds.length + 1,
      candidates: candidates.map(({ current }) => current),
    });
    rounds.push(round);
    subject.rounds.push(round);
    unheard.delete(subject);
    if (round.verdict === 'ERROR') {
      if (debate.run.summary.stopped) return { rounds, stable: false };
      if (waiting) unheard.add(subject);
      failures++;
      continue;
    }

    failures = 0;
    standing.delete(subject);
    if (round.verdict === 'REFUTED') subject.prunedBy = round;
    else standing.add(subject);
    subject.current = revised ?? subject.current;
    quietRounds = waiting || revised || subject.prunedBy ? 0 : quietRounds + 1;
    suggested = candidates.find((candidate) => candidate.filed.id === next && standing.has(candidate));
  }
  return { rounds, stable: true };
}
