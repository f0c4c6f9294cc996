import { batchByFile } from '../evidence/batch-by-file.js';
import { examine } from '../evidence/examine.js';
import { distinctLeads, type Lead } from '../evidence/rulings.js';
import type { Workspace } from '../evidence/workspace.js';
import type { Speaker } from '../llm/client.js';
import type { Run } from '../run/run.js';
import { describePlace } from '../targets/target.js';
import type { VerifiedLead } from './verify-report.js';

const BRIEF = `You are a neutral examiner. Each item is a possible issue that another reviewer noticed in passing and nobody has checked. Most such leads are false. Read the code for yourself, and look for a guard, contract or upstream check that removes the risk.

Uphold a lead only if you can show how it really fails, and cite the code at fault. Overrule it if it cannot happen or is a matter of taste. If you cannot tell, it is unresolved.`;

/** The second pass: a fresh conversation, which owes nothing to the one that raised the leads. */
export async function checkLeads(
  run: Run,
  leads: readonly Lead[],
  speaker: Speaker,
  workspace: Workspace,
): Promise<VerifiedLead[]> {
  const items = distinctLeads(leads).map((lead, index) => ({
    id: `L${index + 1}`,
    text: [lead.title, lead.description, describePlace(lead.citation, lead.citation?.quote)]
      .join('\n')
      .trim(),
    location: lead.citation ?? undefined,
    quote: lead.citation?.quote,
    lead,
  }));
  const results = await run.map(batchByFile(items), (batch) =>
    examine(run, batch, { speaker, brief: BRIEF, evidence: { workspace }, needsCitation: ['upheld'] }),
  );
  return results
    .flatMap(({ examined }) => examined)
    .map(({ item: { lead }, ruling: { verdict, rationale, citation } }) => {
      const verified = verdict === 'upheld';
      const place = verified ? citation : lead.citation;
      const location = describePlace(place, place?.quote);
      return { title: lead.title, location, description: lead.description, verified, rationale, citation };
    });
}
