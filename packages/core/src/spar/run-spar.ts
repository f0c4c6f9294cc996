import { distinctLeads } from '../evidence/rulings.js';
import type { Workspace } from '../evidence/workspace.js';
import type { LLMClient, LLMRequest } from '../llm/client.js';
import { Run, type RunOptions, requireCount } from '../run/run.js';
import type { Finding } from '../targets/findings/finding.js';
import { describePlace } from '../targets/target.js';
import { auditCases } from './audit.js';
import { type Case, type Debate, isChanged, openCase, type SparRole } from './case.js';
import { type CourtRecord, holdCourt } from './hold-court.js';
import type { SparReport } from './spar-report.js';
import { sparEntry } from './spar-view.js';

export interface SparOptions extends RunOptions {
  /** For every role that has none of its own. Passed to the client as it is. */
  model?: string;
  roles?: Partial<Record<SparRole, string>>;
  /** Without one, a finding that has a place in the code cannot be pruned. */
  workspace?: Workspace;
  /** Rounds in one court. Default: twice its findings, and four more. */
  maxRounds?: number;
  /** Debate each finding in a court of its own, this many at a time. */
  courts?: number;
}

function statusOf(subject: Case): SparReport['findings'][number]['status'] {
  if (subject.reverted) return 'reverted';
  if (isChanged(subject)) return 'modified';
  return subject.rounds.some(({ verdict }) => verdict === 'UPHELD' || verdict === 'MODIFIED')
    ? 'upheld'
    : 'unresolved';
}

function outcomeOf(subject: Case): SparReport['findings' | 'pruned'][number] {
  const { current, prunedBy } = subject;
  return prunedBy
    ? { ...current, reason: prunedBy.update, citation: prunedBy.citation }
    : { ...current, status: statusOf(subject) };
}

async function debateAll(
  debate: Debate,
  cases: Case[],
  { courts, maxRounds }: SparOptions,
): Promise<CourtRecord[]> {
  const sitting = async (subjects: Case[]): Promise<CourtRecord[]> => {
    const caseLists = courts === undefined ? [subjects] : subjects.map((subject) => [subject]);
    const records = await debate.run.map(caseLists, (list) => holdCourt(debate, list, maxRounds), courts);
    await auditCases(debate, subjects);
    return records;
  };
  const first = await sitting(cases);
  if (courts === undefined) return first;
  return [
    ...first,
    ...(await sitting(cases.filter(({ audit }) => audit?.audited && audit.verdict === 'MANUFACTURED'))),
  ];
}

/** Debates existing findings and prunes the false ones. Each comes out once, under `findings` or `pruned`. */
export async function runSpar(
  client: LLMClient,
  findings: readonly Finding[],
  options: SparOptions = {},
): Promise<SparReport> {
  const { model = '', roles = {}, workspace, maxRounds = 1, courts = 1 } = options;
  requireCount('number of rounds', maxRounds);
  requireCount('number of courts', courts);
  const { antithesis = model, thesis = model, synthesis = model, auditor = model } = roles;
  const run = new Run(client, options);
  const debate: Debate = { run, models: { antithesis, thesis, synthesis, auditor }, workspace, leads: [] };
  const cases = findings.map(openCase);

  return run.conduct<SparReport>('spar', cases.length, async () => {
    const records = await debateAll(debate, cases, options);
    const rounds = records.flatMap((record) => record.rounds);
    for (const [index, round] of rounds.entries()) round.round = index + 1;

    const outcomes = cases.map((subject) => {
      const { index: target, filed, rounds: own, audit } = subject;
      const outcome = outcomeOf(subject);
      if (own.length === 0) run.emit({ type: 'target-start', target, title: filed.title });
      run.emit({ type: 'target-end', target, entry: sparEntry(outcome, own, audit), result: outcome });
      return outcome;
    });
    const leads = distinctLeads(debate.leads).map(({ title, description, citation }) => ({
      title,
      location: describePlace(citation, citation?.quote),
      description,
    }));
    return {
      schemaVersion: 1,
      command: 'spar',
      stable: records.every(({ stable }) => stable),
      rounds,
      findings: outcomes.filter((outcome) => 'status' in outcome),
      pruned: outcomes.filter((outcome) => 'reason' in outcome),
      audit: cases.flatMap(({ audit }) => audit ?? []),
      leads,
      models: [...new Set(Object.values(debate.models))],
      ...run.summary,
    };
  });
}

/** For `dryRun`: the reply of a debate in which nothing changes, which is the shortest that keeps a finding. */
export function assumeUpheld({ schema }: LLMRequest): object {
  const ids = schema.schema.properties?.audit?.items?.properties?.id?.enum ?? [];
  return {
    explanation: '…',
    verdict: 'UPHELD',
    audit: ids.map((id) => ({ id, risk: 'LOW', verdict: 'GENUINE' })),
  };
}
