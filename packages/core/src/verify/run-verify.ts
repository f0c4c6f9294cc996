import { RefuteError } from '../errors.js';
import { batchByFile } from '../evidence/batch-by-file.js';
import { examine } from '../evidence/examine.js';
import { fromRoot } from '../evidence/from-root.js';
import type { Workspace } from '../evidence/workspace.js';
import type { LLMClient } from '../llm/client.js';
import { PROOFS_AT_ONCE } from '../proof/prove.js';
import type { Sandbox } from '../proof/sandbox.js';
import { Run, type RunOptions } from '../run/run.js';
import type { FindingSeverity } from '../run/statements.js';
import type { Finding } from '../targets/findings/finding.js';
import { findingItem } from '../targets/findings/finding-target.js';
import { NO_USAGE } from '../usage.js';
import { checkLeads } from './check-leads.js';
import { proveFinding } from './prove-finding.js';
import {
  failsVerify,
  type VerifiedFinding,
  type VerifyReport,
  verifiedFinding,
  verifyReport,
} from './verify-report.js';
import { verifyEntry } from './verify-view.js';

const BRIEF = `You are a neutral examiner. Each item is a review finding about this repository, and may be false. Reread the cited place; if the line has moved, find it by its symbol or quoted text. Then look for a guard, contract, upstream check or framework behaviour that removes the risk. It is often in another file: look at the callers and at what is called.

Uphold a finding if the problem is real in the code as it stands, and cite the code at fault. Overrule it only with a citation of the code that removes the risk or shows that it misreads the code. If you cannot tell, it is unresolved.`;

export interface VerifyOptions extends RunOptions {
  /** Passed to the client as it is. Best not the model that wrote the findings. */
  model?: string;
  workspace: Workspace;
  /** The least severity that fails the run. Default: every finding that stands. */
  failOn?: FindingSeverity;
  /** With one, each finding that would fail the run is run, and compared with the fix that it comes with. */
  sandbox?: Sandbox;
}

/** The report of a `verify` that could not run: every finding is kept, unresolved, with the reason. */
function skipVerify(findings: readonly Finding[], reason: string): VerifyReport {
  const ruling = { verdict: 'unresolved', rationale: `Not checked: ${reason}`, citation: null } as const;
  const kept = findings.map((finding) => verifiedFinding(finding, { ruling }));
  const pass = findings.length > 0 ? 'skipped' : 'no';
  return verifyReport({ model: 'n/a', pass, findings: kept, leads: [] }, { usage: NO_USAGE });
}

/** Calls `verify` if there is a finding. Whatever keeps it from running, the findings come out, each with the reason. */
export async function verifyOrSkip(
  findings: readonly Finding[],
  verify: () => Promise<VerifyReport>,
): Promise<VerifyReport> {
  if (findings.length === 0) return skipVerify([], '');
  try {
    return await verify();
  } catch (error) {
    if (!(error instanceof RefuteError) || error.code === 'aborted') throw error;
    const { code, message } = error;
    return { ...skipVerify(findings, message), stopped: { code, message } };
  }
}

/** Has a model check findings against the repository. Every finding comes out once, in order. */
export async function runVerify(
  client: LLMClient,
  findings: readonly Finding[],
  options: VerifyOptions,
): Promise<VerifyReport> {
  const { workspace, model = '', failOn, sandbox, signal } = options;
  const run = new Run(client, options);
  const items = (await fromRoot(findings, workspace)).map((finding, index) => ({
    ...findingItem(finding, `F${index + 1}`),
    finding,
    index,
  }));

  return run.conduct<VerifyReport>('verify', findings.length, async () => {
    if (findings.length === 0) return skipVerify([], '');
    const verified: VerifiedFinding[] = [];
    const awaitsProof = (finding: VerifiedFinding): boolean =>
      sandbox !== undefined && failsVerify(finding, failOn);
    const settle = (target: number, result: VerifiedFinding): void => {
      verified[target] = result;
      run.emit({ type: 'target-end', target, entry: verifyEntry(result, 'plain'), result });
    };
    const results = await run.map(batchByFile(items), async (batch) => {
      for (const { index, finding } of batch)
        run.emit({ type: 'target-start', target: index, title: finding.title });
      const result = await examine(run, batch, {
        speaker: { target: batch[0]?.index ?? 0, role: 'examiner', model },
        brief: BRIEF,
        evidence: { workspace },
        needsCitation: ['overruled'],
        wantsLeads: true,
      });
      for (const { item, ...examined } of result.examined) {
        const finding = verifiedFinding(item.finding, examined);
        if (awaitsProof(finding)) verified[item.index] = finding;
        else settle(item.index, finding);
      }
      return result;
    });

    const proveOne = async (item: (typeof items)[number]): Promise<void> => {
      const finding = verified[item.index] as VerifiedFinding;
      if (!sandbox || !awaitsProof(finding)) return;
      const speaker = { target: item.index, role: `prover ${item.id}`, model };
      const proving = { sandbox, speaker, brief: BRIEF, evidence: { workspace }, signal };
      settle(item.index, await proveFinding(run, item, finding, proving));
    };
    await run.map(items, proveOne, PROOFS_AT_ONCE);

    const raised = results.flatMap((result) => result.leads);
    const leads = await checkLeads(
      run,
      raised,
      { target: findings.length, role: 'lead examiner', model },
      workspace,
    );
    const pass = results.some(({ examined }) => examined.some(({ heard }) => heard)) ? 'yes' : 'skipped';
    const report = verifyReport({ model: model || 'default', pass, findings: verified, leads }, run.summary);
    return { ...report, ...(failOn && { failOn }) };
  });
}
