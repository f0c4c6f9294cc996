import {
  aggregateVotes,
  type Lens,
  type LLMClient,
  type Outcome,
  type PanelOptions,
  type RunOptions,
  type RunSummary,
  runPanel,
  runSpar,
  runVerify,
  type Vote,
} from '@refute/core';
import type { Subject } from '../items/item.js';

export const ARM_NAMES = [
  'single',
  'panel',
  'examined',
  'hetero',
  'hetero-examined',
  'verify',
  'spar',
] as const;
export type ArmName = (typeof ARM_NAMES)[number];

export interface ArmModels {
  /** For the arms that use one model. */
  model: string;
  /** For the `hetero` arms. */
  models: string[];
  examiner?: string;
}

/** What an arm made of an item. A finding that was removed is `refuted`. */
export interface ArmResult extends Pick<RunSummary, 'stopped'> {
  outcome: Outcome;
  reason: string;
  /** As core gave them. Empty for `verify` and `spar`. */
  votes: Vote[];
  /** Why a call failed, if one did. */
  error: string | null;
}

type Arm = (client: LLMClient, subject: Subject, options: ArmModels & RunOptions) => Promise<ArmResult>;

const REVIEWER: Lens = {
  id: 'reviewer',
  instruction: 'Consider it as a whole, from every side that bears on it.',
};

/** A quote that is not in the code is the model's answer, not a call that failed. */
function failureOf({ errorCode, error, ruling }: Vote): string[] {
  if (errorCode && errorCode !== 'citation') return [error ?? errorCode];
  return ruling?.errorCode ? [ruling.rationale] : [];
}

async function panel(
  client: LLMClient,
  { target, workspace }: Subject,
  options: PanelOptions,
): Promise<ArmResult> {
  const { outcome, reason, votes, stopped } = await runPanel(client, target, { ...options, workspace });
  return { outcome, reason, votes, stopped, error: votes.flatMap(failureOf)[0] ?? null };
}

/** The same votes as the examined arm, so that the two differ by abstention and examination alone. */
async function plainPanel(client: LLMClient, subject: Subject, options: PanelOptions): Promise<ArmResult> {
  const result = await panel(client, subject, options);
  const { outcome, reason } = aggregateVotes(votesAsCounted('panel', result.votes));
  return { ...result, outcome, reason };
}

const VERIFY_OUTCOMES = {
  'REFUTER-CONFIRMED': 'survived',
  'REFUTER-REFUTED': 'refuted',
  'REFUTER-UNRESOLVED': 'inconclusive',
} as const;

const verify: Arm = async (client, { finding, workspace }, options) => {
  if (!finding || !workspace) throw new TypeError('verify needs a finding and its files');
  const { findings, stopped } = await runVerify(client, [finding], { ...options, workspace });
  const { verdict = 'REFUTER-UNRESOLVED', rationale = '', reduced } = findings[0] ?? {};
  return {
    outcome: VERIFY_OUTCOMES[verdict],
    reason: rationale,
    votes: [],
    stopped,
    error: reduced ? rationale : null,
  };
};

const spar: Arm = async (client, { finding, workspace }, options) => {
  if (!finding) throw new TypeError('spar needs a finding');
  const { findings, pruned, rounds, audit, stopped } = await runSpar(client, [finding], {
    ...options,
    workspace,
  });
  const error =
    rounds.find(({ verdict }) => verdict === 'ERROR')?.update ??
    audit.find(({ audited }) => !audited)?.rationale ??
    null;
  // A finding is kept whenever something goes wrong, which is no verdict on it.
  const undecided = error !== null || findings[0]?.status === 'unresolved';
  const outcome = pruned.length > 0 ? 'refuted' : undecided ? 'inconclusive' : 'survived';
  return { outcome, reason: pruned[0]?.reason ?? rounds.at(-1)?.update ?? '', votes: [], stopped, error };
};

export const ARMS: Record<ArmName, Arm> = {
  single: (client, subject, options) =>
    panel(client, subject, { ...options, models: [], lenses: [REVIEWER], skepticPrior: false }),
  panel: (client, subject, options) => plainPanel(client, subject, { ...options, models: [] }),
  examined: (client, subject, options) => panel(client, subject, { ...options, models: [], examine: true }),
  hetero: plainPanel,
  'hetero-examined': (client, subject, options) => panel(client, subject, { ...options, examine: true }),
  verify,
  spar,
};

export const isHetero = (arm: ArmName): boolean => arm.startsWith('hetero');
export const isExamined = (arm: ArmName): boolean => arm.endsWith('examined');
export const needsFindings = (arm: ArmName): boolean => arm === 'verify' || arm === 'spar';
export const isPanel = (arm: ArmName): boolean => arm !== 'single' && !needsFindings(arm);

/** The plain panels have no abstention: a lens that does not object holds. */
export function votesAsCounted(arm: ArmName, votes: Vote[]): Vote[] {
  if (!isPanel(arm) || isExamined(arm)) return votes;
  return votes.map((vote) => (vote.status === 'abstained' ? { ...vote, status: 'holds' } : vote));
}
